import { readFileSync } from 'node:fs';
import { onDisk, statsOf } from '../protection/raw-path.ts';

/**
 * Whether a sandbox that was put up earlier still stands as planned. When the host replaces or removes a file, the
 * kernel drops every mount on it; when it replaces a folder, a bind goes on showing the old one.
 */
export function mountsHold(pid: number, mountPoints: readonly string[], bound: readonly string[]): boolean {
  let table: string;
  try {
    table = readFileSync(`/proc/${pid}/mountinfo`, 'latin1');
  } catch {
    return false;
  }
  const unescaped = (field = '') =>
    field.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  const present = new Set(table.split('\n').map((row) => unescaped(row.split(' ')[4])));
  return (
    mountPoints.every((path) => present.has(Buffer.from(onDisk(path)).toString('latin1'))) &&
    bound.every((path) => statsOf(`/proc/${pid}/root${path}`)?.ino === statsOf(path)?.ino)
  );
}
