import { isUtf8 } from 'node:buffer';
import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';

/*
 * A name on disk need not be UTF-8, and a folder that could not be named could not be searched. Such a name's high
 * bytes are kept as lone surrogates, which no real name decodes to, and are turned back into bytes at each use.
 */

export type EntryType = 'folder' | 'file' | 'link' | 'socket';

const escapeBase = 0xdc00;

export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const bytesOf = (character: string) =>
    character.isWellFormed() ? Buffer.from(character) : Buffer.of(character.charCodeAt(0) - escapeBase);
  return Buffer.concat([...path].map(bytesOf));
}

export function fromDisk(path: Buffer): string {
  if (isUtf8(path)) return path.toString();
  const nameOf = (latin1: string) => {
    const bytes = Buffer.from(latin1, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : escapeBase + byte)));
  };
  return path.toString('latin1').split('/').map(nameOf).join('/');
}

export function entriesOf(folder: string): { name: string; type: EntryType }[] {
  const entries = readdirSync(onDisk(folder), { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\ufffd'))) {
    return entries.map((entry) => ({ name: entry.name, type: typeOf(entry) }));
  }
  return readdirSync(onDisk(folder), { encoding: 'buffer' }).flatMap((bytes) => {
    const name = fromDisk(bytes);
    const stats = statsOf(`${folder}/${name}`);
    return stats ? [{ name, type: typeOf(stats) }] : [];
  });
}

export function typeOf(entry: Dirent | Stats): EntryType {
  if (entry.isDirectory()) return 'folder';
  if (entry.isSymbolicLink()) return 'link';
  return entry.isSocket() ? 'socket' : 'file';
}

/** Of the entry itself, not of where a link leads. Nothing if it is absent or out of reach. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Nothing if it is absent or out of reach. */
export function realOf(path: string): string | undefined {
  try {
    return fromDisk(realpathSync.native(onDisk(path), 'buffer'));
  } catch {
    return undefined;
  }
}
