import { closeSync, constants, mkdirSync, openSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../src/contract/failure.ts';
import { fault, unlessMissing } from './explain.ts';

/** A folder that was at its real path when it was opened. On Linux, no link put there later can redirect it. */
export interface PinnedFolder {
  /** The path by which to reach one of its entries. */
  at(name: string): string;
  close(): void;
}

/* Node names neither of these flags. */
const linuxPathOnly = 0o10000000;
const darwinNoFollowAny = 0x20000000;

/** For every open in a pinned folder: no link is followed, a pipe does not block and a terminal is not taken over. */
export const carefully =
  (process.platform === 'darwin' ? darwinNoFollowAny : constants.O_NOFOLLOW) |
  constants.O_NONBLOCK |
  constants.O_NOCTTY;

export function pinFolder(path: string): PinnedFolder {
  if (process.platform !== 'linux') {
    if (realpathSync.native(path) !== path) throw fault('ELOOP');
    return { at: (name) => join(path, name), close() {} };
  }
  // A path through /proc starts from the open folder itself, which gives us the `openat` family that Node lacks.
  const descriptor = openSync(path, linuxPathOnly | constants.O_DIRECTORY);
  const handle = `/proc/self/fd/${descriptor}`;
  const opened = unlessMissing(() => readlinkSync(handle));
  if (opened === path) return { at: (name) => `${handle}/${name}`, close: () => closeSync(descriptor) };
  closeSync(descriptor);
  if (opened !== undefined) throw fault('ELOOP');
  throw new Failure('unavailable', 'The path fence needs /proc, which is not mounted. Ask the user to mount it.');
}

/** Makes the folder and its parents where they are missing, each inside a pinned parent. */
export function pinOrMakeFolder(path: string): PinnedFolder {
  const existing = unlessMissing(() => pinFolder(path));
  if (existing) return existing;
  const parent = pinOrMakeFolder(dirname(path));
  try {
    // `recursive` is here only to accept a folder that another call has just made.
    mkdirSync(parent.at(basename(path)), { recursive: true });
  } finally {
    parent.close();
  }
  return pinFolder(path);
}

/** Does synchronous work on the entry at a real path, through its pinned parent. */
export function atEntry<T>(path: string, use: (entry: string) => T): T {
  const folder = pinFolder(dirname(path));
  try {
    return use(folder.at(basename(path)));
  } finally {
    folder.close();
  }
}
