import { accessSync, constants, readlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from '../../../src/policy/path-glob.ts';
import { outermost, type Territory } from '../protection/marks.ts';
import { entriesOf, realOf, statsOf } from '../protection/raw-path.ts';
import { toolchainsOf } from './toolchains.ts';

/** What every command may see of the host, besides the writable roots. */
export interface HostView {
  /** Read-only: the system, then the toolchains. */
  readable: string[];
  toolchains: string[];
  /** Top-level links, such as `/bin`, by where they point. */
  links: Map<string, string>;
  /** Places within `readable` that are not. */
  hidden: string[];
  /** PATH, with each folder spelt so that it can be found from inside. */
  path: string;
}

/** Never `/run`, `/var` or `/tmp`: a socket can be connected to through a read-only mount. */
const linuxSystem = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/nix/store'];
const macSystem = [
  ...['/usr', '/bin', '/sbin', '/opt', '/nix/store', '/System/Library', '/System/Volumes/Preboot/Cryptexes'],
  ...['/Library/Apple', '/Library/Developer', '/Library/Frameworks', '/Library/Java', '/Applications/Xcode.app'],
  ...['/private/etc', '/private/var/db/timezone', '/private/var/select'],
];

export function viewOfHost(
  { fence, roots }: Territory,
  pathFolders: readonly string[],
  env: NodeJS.ProcessEnv,
): HostView {
  const { userHome, own } = fence.bounds;
  const candidates = process.platform === 'darwin' ? macSystem : linuxSystem;
  const system = candidates.filter((path) => statsOf(path)?.isDirectory());
  const links = candidates.filter((path) => statsOf(path)?.isSymbolicLink());
  const isSystem = (path: string) => [...system, ...links].some((folder) => isWithin(folder, path));

  // A home can lie in a system folder, and is covered there too.
  const isExtra = (path: string) => !isSystem(path) || (userHome !== '/' && isWithin(userHome, path));
  const extraFolders = pathFolders.flatMap((folder) => realOf(folder) ?? []).filter(isExtra);
  const mayShow = (path: string) =>
    !isWithin(path, userHome) &&
    !isWithin(path, '/tmp') &&
    !fence.hides(path) &&
    !roots.some((root) => isWithin(root, path));
  const toolchains = outermost(
    toolchainsOf(extraFolders, userHome, env).filter((path) => isExtra(path) && mayShow(path)),
  );
  const readable = [...system, ...toolchains];

  const denied = fence.rules.flatMap(({ path }) => (path && isAbsolute(path) ? picomatch.scan(path).base : []));
  const secrets = [...own, ...denied].flatMap((path) => (fence.hides(path) && realOf(path)) || []);
  const spell = (folder: string) => (pathFolders.includes(folder) && realOf(folder)) || folder;
  return {
    readable,
    toolchains,
    links: new Map(links.map((link) => [link, readlinkSync(link)])),
    hidden: [...secrets, ...privilegedIn(realOf('/etc') ?? '/etc')].filter(
      (path) => readable.some((folder) => isWithin(folder, path)) && !isWithin(path, userHome),
    ),
    path: [...new Set((env.PATH ?? '/usr/bin:/bin').split(':').map(spell))].join(':'),
  };
}

/** What this user can read and others cannot. For root, that is the password hashes and the host's private keys. */
function privilegedIn(folder: string): string[] {
  if (!isReadable(folder)) return [];
  return entriesOf(folder).flatMap(({ name, type }) => {
    const path = join(folder, name);
    const stats = type === 'link' ? undefined : statsOf(path);
    if (!stats) return [];
    if (stats.mode & constants.S_IROTH) return type === 'folder' ? privilegedIn(path) : [];
    return stats.size > 0 && isReadable(path) ? [path] : [];
  });
}

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
