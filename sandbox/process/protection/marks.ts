import { basename, dirname } from 'node:path';
import type { Fence } from '../../../src/policy/fence.ts';
import { isWithin } from '../../../src/policy/path-glob.ts';
import { hostRunFiles, runsOnHost } from '../../../src/policy/protected-paths.ts';
import type { Classifier } from './folder-index.ts';
import { looksLikeRepository, steersGit } from './git-files.ts';
import type { EntryType } from './raw-path.ts';

/** An entry in a writable root that commands cannot be left alone with. */
export interface Mark {
  path: string;
  type: EntryType;
  hidden?: boolean;
  frozen?: boolean;
  /** A command may not create it. False where a protected folder around it is judged instead. */
  barred?: boolean;
  /** A link that is protected only for what may lie beyond it, as `.config` is. */
  gateway?: boolean;
  unlistable?: boolean;
}

/** The fence, as it applies to the folders that commands can write to. */
export interface Territory {
  fence: Fence;
  /** No root lies in another. */
  roots: readonly string[];
  freezes(path: string): boolean;
}

const kernelFolders = ['/proc', '/sys', '/dev'];

/** `repository` is the git folder of a workspace that is a linked worktree or a submodule. */
export function territoryOf(fence: Fence, repository?: string): Territory {
  const freezes = (path: string) => {
    if (repository && isWithin(repository, path)) return runsOnHost(`/.git${path.slice(repository.length)}`);
    if (!fence.freezes(path)) return false;
    // Packages ship stray editor settings. Freezing those would break every reinstall, and protect nothing among code
    // that the host runs anyway. A repository there still counts, since git enters it unasked.
    const installed = path.indexOf('/node_modules/', fence.bounds.workspace.length);
    return installed < 0 || fence.freezes(path.slice(0, installed + 1)) || /\/\.git(\/|$)/i.test(path.slice(installed));
  };
  return { fence, roots: outermost([...fence.roots, ...(repository ? [repository] : [])]), freezes };
}

export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !ancestorsOf(path).some((ancestor) => all.has(ancestor)));
}

/** Nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** A `.git` folder is protected by name, yet most of what it holds is not. */
export const freezesContents = ({ freezes }: Territory, folder: string) => freezes(`${folder}/-`);

export function classifierFor(territory: Territory): Classifier<Mark> {
  const { fence, roots, freezes } = territory;
  const { own, userHome } = fence.bounds;
  const gateways = new Set(
    hostRunFiles.filter((entry) => entry.includes('/')).map((entry) => dirname(entry).toLowerCase()),
  );
  const isFrozen = (path: string, type: EntryType) => {
    if (type === 'folder') return freezesContents(territory, path);
    // In a git folder, a link can stand in for a submodule's folder.
    return freezes(path) || (type === 'link' && freezes(`${path}/-/config`));
  };

  // A made-up `.ssh` is inert in a project, but not in the user's home.
  const homeIsWritable = roots.some((root) => isWithin(root, userHome));
  const takesEffect = (path: string) =>
    own.includes(path) || (homeIsWritable && isWithin(userHome, path) && fence.barrier({ path }, 'read') !== undefined);

  return {
    unlistable: (path) => ({ path, type: 'folder', hidden: true, unlistable: true }),
    skips: (folder) => own.includes(folder) || kernelFolders.includes(folder),
    inside(folder, names) {
      const inRepository = looksLikeRepository(names);
      const inHidden = fence.hides(folder);
      const inFrozen = freezesContents(territory, folder);
      return (path, type) => {
        const hidden = !inHidden && fence.hides(path);
        if (inFrozen) return hidden || type === 'link' ? { path, type, hidden, frozen: true } : undefined;
        const frozen = isFrozen(path, type) || (inRepository && steersGit(basename(path), type));
        if (!hidden && !frozen && type === 'link' && gateways.has(basename(path).toLowerCase())) {
          return { path, type, frozen: true, barred: true, gateway: true };
        }
        if (!hidden && !frozen && type !== 'socket') return undefined;
        return { path, type, hidden, frozen, barred: frozen || (hidden && takesEffect(path)) };
      };
    },
  };
}
