import { chmodSync, closeSync, constants, fstatSync, openSync, renameSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { onDisk, realOf, statsOf } from './raw-path.ts';

const suffix = '.quarantined';
const longestStem = 50;
const ownerAccess = 0o700;

/** Linux's O_PATH, which Node does not name: a handle that needs no permission on the file and opens nothing. */
export const handleOnly = 0o10000000;

export const isAside = (name: string) => /\.quarantined(-\d+)?$/.test(name);

/**
 * Gives `work` a way to name an entry that stays true while it runs. Another command may still be running, and could
 * otherwise swap a parent folder for a link and so aim the work at the host's files.
 */
export function anchored<T>(path: string, work: (anchor: string) => T): T {
  const linux = process.platform === 'linux';
  const handle = openSync(onDisk(path), constants.O_DIRECTORY | (linux ? handleOnly : constants.O_RDONLY));
  try {
    const anchor = linux ? `/proc/self/fd/${handle}` : path;
    if (realOf(anchor) !== path || statSync(onDisk(anchor)).ino !== fstatSync(handle).ino) {
      throw new Error('its folder was moved meanwhile');
    }
    return work(anchor);
  } finally {
    closeSync(handle);
  }
}

/** Renames an entry to a name that nothing acts on, and returns its new path. `replace` may fill the old name. */
export function moveAside(path: string, replace?: (vacated: string | Buffer) => void): string {
  return anchored(dirname(path), (folder) => {
    const stem = [...basename(path)].slice(0, longestStem).join('');
    let name = `${stem}${suffix}`;
    for (let count = 2; statsOf(`${folder}/${name}`); count += 1) name = `${stem}${suffix}-${count}`;

    // A command can make the folder read-only behind it.
    const { mode } = statSync(onDisk(folder));
    const locked = (mode & ownerAccess) !== ownerAccess;
    if (locked) chmodSync(onDisk(folder), mode | ownerAccess);
    try {
      const vacated = onDisk(`${folder}/${basename(path)}`);
      renameSync(vacated, onDisk(`${folder}/${name}`));
      replace?.(vacated);
    } finally {
      if (locked) chmodSync(onDisk(folder), mode);
    }
    return `${dirname(path)}/${name}`;
  });
}

/** Lets the owner list a folder again, so that what it holds can be judged. */
export function makeListable(path: string): void {
  anchored(path, (folder) => chmodSync(onDisk(folder), statSync(onDisk(folder)).mode | 0o500));
}
