import { isWithin } from '../../../src/policy/path-glob.ts';
import { ancestorsOf, outermost } from '../protection/marks.ts';
import { statsOf } from '../protection/raw-path.ts';
import type { PathPlan } from './enclosure.ts';

interface Mount {
  target: string;
  args: string[];
  writable?: boolean;
  /** Made read-only once all that it holds has been mounted. */
  sealed?: boolean;
}

/**
 * The arguments that build a plan's file system out of nothing. `handleFor` opens a path for bubblewrap and gives its
 * descriptor, or nothing if the path has gone: a name in a writable folder could become a link at the last moment.
 */
export function mountsFor(plan: PathPlan, handleFor: (path: string) => number | undefined) {
  const hidden = outermost(plan.hidden);
  const isShown = (path: string) => !hidden.some((folder) => isWithin(folder, path));
  const frozen = outermost(plan.frozen).filter(isShown);
  const bind = (source: string, target: string) => ({ target, args: ['--bind', source, target], writable: true });
  const freeze = (target: string): Mount[] => {
    const handle = handleFor(target);
    return handle === undefined ? [] : [{ target, args: ['--ro-bind-fd', String(handle), target] }];
  };
  const homeIsShown = plan.userHome === '/' || plan.writable.some((root) => isWithin(root, plan.userHome));

  const mounts: Mount[] = [
    ...plan.readable.map((target) => ({ target, args: ['--ro-bind-try', target, target] })),
    // Root may write the kernel's settings there, even without capabilities.
    { target: '/proc', args: ['--proc', '/proc'], sealed: true },
    { target: '/dev', args: ['--dev', '/dev'] },
    bind(plan.private.temp, '/tmp'),
    ...(homeIsShown ? [] : [bind(plan.private.home, plan.userHome)]),
    ...parentsInPrivate(plan).map((target) => ({ target, args: ['--tmpfs', target], sealed: true })),
    ...plan.writable.map((root) => bind(root, root)),
    ...frozen.flatMap(freeze),
    ...hidden.flatMap(cover),
  ].sort((a, b) => a.target.length - b.target.length);

  const pins = pinsOf(mounts);
  const wholeSystem = plan.writable.includes('/');
  const seals = [...mounts.filter(({ sealed }) => sealed).map(({ target }) => target), ...(wholeSystem ? [] : ['/'])];
  const args = [
    ...[...plan.links].flatMap(([link, target]) => ['--symlink', target, link]),
    ...mounts.flatMap((mount) => withPins(mount, pins.get(mount))),
    ...seals.flatMap((target) => ['--remount-ro', target]),
  ];
  const pinned = [...pins.values()].flatMap((folders) => [...folders]);
  return { args, protectedPoints: [...frozen, ...hidden, ...pinned] };
}

/** Both covers refuse to be read. An empty stand-in would look like the truth, and could be committed as such. */
function cover(target: string): Mount[] {
  const stats = statsOf(target);
  if (!stats) return [];
  if (!stats.isDirectory()) return [{ target, args: ['--ro-bind', '/dev/null', target] }];
  return [{ target, args: ['--perms', '0000', '--tmpfs', target], sealed: true }];
}

/** Left writable, these would accept `../file` into a private folder, where it would be lost without a word. */
function parentsInPrivate({ writable, userHome }: PathPlan): string[] {
  const privateFolders = ['/tmp', userHome];
  const parents = new Set(writable.flatMap((root) => ancestorsOf(root).slice(0, 1)));
  return [...parents].filter(
    (parent) => !privateFolders.includes(parent) && privateFolders.some((folder) => isWithin(folder, parent)),
  );
}

/** For each writable mount, the folders in it that lead to other mounts. Renaming one would take a mount away. */
function pinsOf(mounts: readonly Mount[]): Map<Mount, Set<string>> {
  const byTarget = new Map(mounts.map((mount) => [mount.target, mount]));
  const pins = new Map<Mount, Set<string>>();
  for (const { target } of mounts) {
    const ancestors = ancestorsOf(target);
    const depth = ancestors.findIndex((ancestor) => byTarget.has(ancestor));
    const holder = byTarget.get(ancestors[depth] ?? '');
    if (!holder?.writable || depth === 0) continue;
    const folders = pins.get(holder) ?? new Set();
    for (const folder of ancestors.slice(0, depth)) folders.add(folder);
    pins.set(holder, folders);
  }
  return pins;
}

/**
 * Linux will not rename a folder that is a mount point anywhere in the namespace, even under another mount. So each
 * pin is mounted and then covered by a second bind: files still move between those folders as on one file system.
 */
function withPins({ args }: Mount, pins: Set<string> | undefined): string[] {
  if (!pins) return args;
  const deepestFirst = [...pins].sort((a, b) => b.length - a.length);
  return [...args, ...deepestFirst.flatMap((folder) => ['--tmpfs', folder]), ...args];
}
