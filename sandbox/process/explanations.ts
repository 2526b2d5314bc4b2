import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { CommandReport } from '../../src/contract/shell.ts';
import type { Fence } from '../../src/policy/fence.ts';
import { isWithin } from '../../src/policy/path-glob.ts';
import { runsOnHost } from '../../src/policy/protected-paths.ts';
import type { PathPlan } from './enclosures/enclosure.ts';

export const unguarded =
  'There is no sandbox here, so `network` changes nothing: no host list limits this command, and its connections are not recorded.';

const onlyByProxy =
  "The sandbox's only way out is the HTTP proxy in $HTTPS_PROXY. A program that ignores it, such as ssh, cannot look up " +
  "or reach any host: use an https:// URL, or give the program that proxy. Localhost has only this session's own servers.";

const refusedWrite =
  /read-only file system|resource busy|operation not permitted|\bE(ROFS|BUSY)\b|could not (write|lock) config/i;
const refusedRead =
  /permission denied|operation not permitted|unsupported file type|only add regular files|\bEACCES\b/i;
const missing = /no such file or directory|directory nonexistent|\bENOENT\b/i;
const unreachable =
  /network is unreachable|could ?n[o']t (resolve|connect)|failure in name resolution|name or service not known|connection refused|\bE(AI_AGAIN|NETUNREACH|NOTFOUND|CONNREFUSED)\b/i;

/**
 * The kernel refuses in the words that it would use for any other reason, and a model then tries again or blames the
 * code. This reads those words, and says what the sandbox has to do with them.
 */
export function explainer(plan: PathPlan, cwd: string, fence: Fence): (report: CommandReport) => string[] {
  const homeAtStart = new Set(namesIn(plan.private.home));

  function named(paths: readonly string[], lines: string[]): string {
    const spelt = (spell: (path: string) => string) =>
      paths.filter((path) => lines.some((line) => line.includes(spell(path))));
    const exact = spelt((path) => relative(cwd, path) || path);
    // The command may have changed folder.
    const found = exact.length > 0 ? exact : spelt((path) => basename(path));
    return found
      .slice(0, 5)
      .map((path) => fence.show(path).toWellFormed())
      .join(', ');
  }

  function isOutOfSight(path: string): boolean {
    const within = (folders: readonly string[]) => folders.some((folder) => isWithin(folder, path));
    if (within(plan.writable) || within(plan.readable)) return false;
    const besideRoots = plan.writable
      .map((root) => dirname(root))
      .filter((parent) => parent !== '/' && parent !== '/tmp');
    return within([plan.userHome, ...besideRoots]) || !within(['/tmp', '/proc', '/dev', ...plan.links.keys()]);
  }

  return ({ stdout, stderr, exitCode }) => {
    // With `2>&1`, complaints come last on stdout.
    const lines = `${stdout.slice(exitCode === 0 ? -500 : -8000)}\n${stderr.slice(-16_000)}`.split('\n');
    const saying = (pattern: RegExp) => lines.filter((line) => pattern.test(line));
    const notes: string[] = [];

    if (saying(refusedWrite).length > 0) {
      const frozen = named(plan.frozen, saying(refusedWrite));
      notes.push(
        frozen
          ? `The sandbox keeps these protected files read-only, as they can make this machine run code later: ${frozen}. Ask the user to change them.`
          : 'The sandbox lets commands write only to the workspace, $HOME and $TMPDIR, and holds protected files and the folders around them in place.',
      );
    }
    const hidden = named(plan.hidden, saying(refusedRead));
    if (hidden) notes.push(`The sandbox hides these protected paths: ${hidden}. Go on without them.`);

    const sought = saying(missing).flatMap((line) => line.match(/(?<![\w./~-])(\/|\.\.\/)[^\s:'"`‘’,]+/g) ?? []);
    if (sought.some((path) => isOutOfSight(resolve(cwd, path)))) {
      notes.push(
        "The sandbox shows only the workspace, the system and toolchains: the user's home and other folders are hidden. " +
          'The user can add a folder to [workspace] extra_roots.',
      );
    }
    if (saying(unreachable).length > 0) notes.push(onlyByProxy);

    const isKeepsake = (name: string) => !homeAtStart.has(name) && (!name.startsWith('.') || runsOnHost(`/${name}`));
    const strays = namesIn(plan.private.home)
      .filter(isKeepsake)
      .filter(
        (name) => ![...plan.writable, ...plan.readable].some((path) => isWithin(join(plan.userHome, name), path)),
      );
    if (strays.length > 0) {
      const paths = strays.slice(0, 5).map((name) => `~/${name}`);
      notes.push(
        `$HOME is a private folder of the sandbox. The user will not see ${paths.join(', ')}, and it is not kept.`,
      );
    }
    return notes;
  };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
