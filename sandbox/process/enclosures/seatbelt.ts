import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../../../src/policy/path-glob.ts';
import { ancestorsOf } from '../protection/marks.ts';
import type { Enclosure, PathPlan } from './enclosure.ts';
import { processGroup } from './process-group.ts';
import { type Accept, type Listener, listenOnHost } from './proxy-listener.ts';

const basics = `(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.usrstack64" "kern.version" "vm.loadavg"))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))`;

/**
 * In a profile the last matching rule wins. IP traffic goes to the proxy's port alone: macOS has one loopback interface
 * for all, so a command that could reach its own server could reach every service of the host.
 */
export function seatbeltProfile(plan: PathPlan, proxyPort: number): string {
  const own = [plan.private.temp, plan.private.home];
  const isWritable = (path: string) => plan.writable.some((root) => isWithin(root, path));
  const parents = [...plan.frozen, ...plan.hidden].flatMap(ancestorsOf).filter(isWritable);
  const inHome = plan.readable.filter((path) => isWithin(plan.userHome, path));
  return [
    basics,
    rule('allow file-read* file-map-executable', 'subpath', plan.readable),
    rule('deny file-read-data', 'subpath', [plan.userHome]),
    rule('allow file-read-data', 'subpath', inHome),
    rule('allow file-read* file-read-data file-map-executable file-write*', 'subpath', plan.writable),
    rule('deny file-write*', 'subpath', plan.frozen),
    rule('deny file-write-unlink', 'literal', [...new Set([...plan.writable, ...parents])]),
    rule('deny file-read* file-read-data file-write*', 'subpath', plan.hidden),
    rule('allow file-read* file-read-data file-map-executable file-write*', 'subpath', own),
    rule('allow file-read-metadata', 'literal', ancestorsOf(plan.private.temp)),
    '(allow system-socket (socket-domain AF_UNIX))',
    rule('allow network-bind network-outbound', 'subpath', [plan.private.temp]),
    `(allow network-outbound (remote tcp "localhost:${proxyPort}"))`,
  ]
    .filter((line) => line !== '')
    .join('\n');
}

/** A rule without a filter would apply to everything. */
function rule(action: string, filter: 'subpath' | 'literal', paths: readonly string[]): string {
  const filters = paths.map((path) => `(${filter} "${path.replace(/["\\]/g, '\\$&')}")`);
  return filters.length > 0 ? `(${action} ${filters.join(' ')})` : '';
}

export function seatbelt(accept: Accept): Enclosure {
  const furnished = new Set<string>();
  let listener: Promise<Listener> | undefined;
  async function proxyPort(): Promise<number> {
    listener ??= listenOnHost(accept);
    return (await listener).port;
  }
  return {
    proxyPort,
    close: () =>
      void listener?.then(
        ({ close }) => close(),
        () => {},
      ),
    async prepare({ env, plan }, bash) {
      if (!furnished.has(plan.private.home)) linkToolchains(plan);
      furnished.add(plan.private.home);
      const inside = { ...env, HOME: plan.private.home, TMPDIR: plan.private.temp };
      return processGroup(bash, inside, ['/usr/bin/sandbox-exec', '-p', seatbeltProfile(plan, await proxyPort())]);
    },
  };
}

/** Toolchains look for themselves under `$HOME`, which is the private folder here. */
function linkToolchains({ readable, userHome, private: { home } }: PathPlan): void {
  for (const toolchain of readable.filter((path) => isWithin(userHome, path))) {
    const link = join(home, relative(userHome, toolchain));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(toolchain, link);
  }
}
