import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { codeOf, Failure } from '../../../src/contract/failure.ts';
import type { HostPrograms } from '../host-programs.ts';
import { handleOnly } from '../protection/move-aside.ts';
import { onDisk, realOf } from '../protection/raw-path.ts';
import { firstExtraDescriptor, signal } from '../running/process-tree.ts';
import { supervisor } from '../running/supervisor-script.ts';
import { mountsFor } from './bubblewrap-mounts.ts';
import type { Enclosure } from './enclosure.ts';
import { mountsHold } from './mount-check.ts';
import type { Accept } from './proxy-listener.ts';
import { SessionNetworks } from './session-networks.ts';
import { systemCallFilter } from './system-call-filter.ts';

const isolation = [
  ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'],
  // In a namespace of its own making, a command could shed the mounts that pin folders.
  ...['--disable-userns', '--cap-drop', 'ALL'],
  // The supervising shell is process 1: nothing inside can kill it, and when it ends the kernel ends all the rest.
  ...['--as-pid-1', '--new-session', '--die-with-parent'],
];

const argumentsDescriptor = firstExtraDescriptor;
const filterDescriptor = firstExtraDescriptor + 1;
const infoDescriptor = firstExtraDescriptor + 2;

export function bubblewrap(programs: HostPrograms, accept: Accept): Enclosure {
  const networks = new SessionNetworks(programs, accept);
  return {
    slowToPutUp: true,
    proxyPort: (session) => networks.proxyPort(session),
    close: () => networks.close(),
    async prepare({ session, env, plan }, bash) {
      const filter = systemCallFilter();
      const network = await networks.join(session);
      const handles: number[] = [];
      const closeHandles = () => handles.splice(0).map((handle) => closeSync(handle));
      try {
        const variables = Object.entries({ ...env, HOME: plan.userHome, TMPDIR: '/tmp' });
        const mounts = mountsFor(plan, (path) =>
          openHandle(path, handles) ? infoDescriptor + handles.length : undefined,
        );
        // These go through a pipe, which keeps variables from `ps` and from the programs that run outside.
        const options = [
          ...isolation,
          ...mounts.args,
          ...variables.flatMap((variable) => ['--setenv', ...variable]),
          ...['--seccomp', String(filterDescriptor), '--info-fd', String(infoDescriptor)],
        ];
        const inside = supervisor(bash, { othersRemain: 'kill -0 -1' });
        return {
          argv: [...network.prefix, programs.find('bwrap'), '--args', String(argumentsDescriptor), ...inside],
          env: {},
          descriptors: ['pipe', 'pipe', 'pipe', ...handles],
          blueprint: [...handles.map(identityOf), ...options].join('\0'),
          steer(child) {
            closeHandles();
            const [optionsPipe, filterPipe, infoPipe] = child.stdio.slice(argumentsDescriptor) as [
              Duplex,
              Duplex,
              Duplex,
            ];
            filterPipe.on('error', () => {}).end(filter);
            const instructed = finished(optionsPipe, { readable: false }).catch(() => {});
            // Bubblewrap outlasts process 1, which outlasts the rest. So once it has ended, nothing is left.
            const first = text(infoPipe).then(firstProcessIn, () => undefined);
            return {
              build() {
                optionsPipe.end(onDisk(`${options.join('\0')}\0`));
                return instructed;
              },
              dismiss() {
                if (!optionsPipe.writableEnded) child.kill('SIGKILL');
              },
              group: first,
              kill: async () => signal((await first) ?? child.pid, 'SIGKILL'),
              isIntact: async () =>
                mountsHold((await first) ?? 0, mounts.protectedPoints, [...plan.readable, ...plan.writable]),
            };
          },
          release() {
            closeHandles();
            network.leave();
          },
        };
      } catch (error) {
        closeHandles();
        network.leave();
        throw error;
      }
    },
  };
}

/** False if the path has gone. */
function openHandle(path: string, handles: number[]): boolean {
  try {
    handles.push(openSync(onDisk(path), handleOnly | constants.O_NOFOLLOW));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
  const opened = `/proc/self/fd/${handles.at(-1)}`;
  if (realOf(opened) !== path) throw new Failure('sandbox_failed', `${path.toWellFormed()} was moved meanwhile`);
  return true;
}

function identityOf(handle: number): string {
  const { dev, ino } = fstatSync(handle, { bigint: true });
  return `${dev}:${ino}`;
}

function firstProcessIn(info: string): number | undefined {
  return Number(/"child-pid": (\d+)/.exec(info)?.[1]) || undefined;
}
