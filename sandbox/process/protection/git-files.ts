import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { gitRunFiles } from '../../../src/policy/protected-paths.ts';
import { type EntryType, onDisk, realOf } from './raw-path.ts';

const largestFile = 1024 * 1024;

/** Git takes any folder with these names in it for a repository, whatever the folder is called. */
export function looksLikeRepository(names: readonly string[]): boolean {
  const has = (wanted: string) => names.some((name) => name.length === wanted.length && name.toLowerCase() === wanted);
  return has('head') && (has('commondir') || (has('objects') && has('refs')));
}

/** Whether an entry of a repository's folder can make git run a program. */
export function steersGit(name: string, type: EntryType): boolean {
  return gitRunFiles.some((file) => file === name.toLowerCase() && (type !== 'folder' || file === 'hooks'));
}

/** Reads a file that a command may have made: not through a link, and not if it is a pipe or huge. */
export function smallText(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(onDisk(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(file);
    return stats.isFile() && stats.size <= largestFile ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Where a path that git has stored leads. Nothing if a link is on the way, since a link can be turned later. */
export function directPath(from: string, written: string): string | undefined {
  const path = resolve(from, written);
  const climbsFirst = !/(^|\/)\.\.(\/|$)/.test(written.replace(/^(\.\.(\/|$))+/, ''));
  return climbsFirst && realOf(path) === path ? path : undefined;
}

/** What a `.git`, `commondir` or `gitdir` file points to. */
export function pointedTo(file: string): string | undefined {
  const line = basename(file).toLowerCase() === '.git' ? /^gitdir: (.+)[\r\n]*$/ : /^(.+)[\r\n]*$/;
  const written = line.exec(smallText(file) ?? '')?.[1];
  return written === undefined ? undefined : directPath(dirname(file), written);
}

/**
 * The git folder of a workspace that is a linked worktree or a submodule. It counts only if it points back, so that
 * a `.git` file that came in an archive cannot open another repository to commands.
 */
export function repositoryOf(workspace: string): string | undefined {
  const pointer = join(workspace, '.git');
  const folder = pointedTo(pointer);
  if (!folder) return undefined;
  if (pointedTo(join(folder, 'gitdir')) === pointer) {
    const common = pointedTo(join(folder, 'commondir'));
    return common && dirname(folder) === join(common, 'worktrees') && !`${common}/`.startsWith(`${workspace}/`)
      ? common
      : undefined;
  }
  const worktree = /^\s*worktree = (.+)$/m.exec(smallText(join(folder, 'config')) ?? '')?.[1];
  const isSubmodule = folder.includes('/.git/modules/') && worktree && directPath(folder, worktree) === workspace;
  return isSubmodule ? folder : undefined;
}
