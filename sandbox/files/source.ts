import { type BigIntStats, closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { Failure } from '../../src/contract/failure.ts';
import { fault } from './explain.ts';
import { atEntry, carefully } from './pinned-folder.ts';

/** Bytes that can be read in any order. Reads are synchronous: a small one costs far less than a trip to a thread. */
export interface Source {
  readonly size: number;
  /** Gives fewer bytes at the end. They may be a view of `scratch`. */
  read(position: number, length: number, scratch?: Buffer): Buffer;
}

export interface OpenFile extends Source {
  readonly descriptor: number;
  readonly stats: BigIntStats;
  close(): void;
}

export const mebibyte = 1024 * 1024;
export const largestWholeFile = 32 * mebibyte;

export const openFile = (path: string) => atEntry(path, openEntry);

/** Opens a regular file in a pinned folder. */
export function openEntry(entry: string, flags: number = constants.O_RDONLY): OpenFile {
  const descriptor = openSync(entry, flags | carefully);
  const close = () => closeSync(descriptor);
  const stats = fstatSync(descriptor, { bigint: true });
  if (!stats.isFile()) {
    close();
    throw fault(stats.isDirectory() ? 'EISDIR' : 'ENXIO');
  }
  const size = Number(stats.size);

  function read(position: number, length: number, scratch?: Buffer): Buffer {
    const wanted = Math.max(0, Math.min(length, size - position));
    const bytes = (scratch ?? Buffer.allocUnsafeSlow(wanted)).subarray(0, wanted);
    for (let filled = 0; filled < wanted; ) {
      const got = readSync(descriptor, bytes, filled, wanted - filled, position + filled);
      if (got === 0) throw fault('ESTALE');
      filled += got;
    }
    return bytes;
  }
  return { descriptor, stats, size, read, close };
}

export function inMemory(bytes: Buffer): Source {
  return { size: bytes.length, read: (position, length) => bytes.subarray(position, position + length) };
}

export function readWhole(source: Source): Buffer {
  checkFits(source.size);
  return source.read(0, source.size);
}

export function checkFits(bytes: number): void {
  if (bytes <= largestWholeFile) return;
  const cause = `This needs ${bytes} bytes of the file in memory, and the limit is ${largestWholeFile / mebibyte} MiB.`;
  throw new Failure('too_large', `${cause} Read it in ranges, or change it with a shell command.`);
}

/** Changes whenever the file is written or replaced. Unlike the modification time, no program can set it back. */
export function versionOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino}:${size}:${mtimeNs}:${ctimeNs}`;
}
