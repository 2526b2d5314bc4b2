import { randomUUID } from 'node:crypto';
import type { Launch } from '../running/process-tree.ts';
import { supervisor } from '../running/supervisor-script.ts';
import type { Enclosure, Order } from './enclosure.ts';

/** Prints the ids of the processes that carry the mark in `$mark`. */
const marked =
  process.platform === 'linux'
    ? `command -p grep -lsFxz "TOOLWARDEN_COMMAND=$mark" /proc/[0-9]*/environ | command -p cut -d/ -f3`
    : `command -p ps -axEww -o pid=,command= | command -p awk '/TOOLWARDEN_[C]OMMAND='"$mark"'/ { print $1 }'`;

/**
 * Holds a tree together without a namespace. Its members share a process group, and inherit a mark that finds those
 * who leave the group. A watchdog kills both sets when the status channel closes, as it does if the runtime is killed.
 */
export function processGroup(bash: string, env: Order['env'], wrapper?: readonly string[]): Launch {
  const mark = randomUUID();
  const prelude = `
    mark=${mark}
    marked() { ${marked}; }
    trap : TERM
    (
      trap '' TERM
      read _ <&3
      for _ in 1 2 3 4 5 6 7 8; do ids=$(marked); [ -n "$ids" ] || break; kill -9 $ids; done
      kill -9 0
    ) >/dev/null 4>&- &`;
  return {
    argv: supervisor(bash, {
      wrapper,
      prelude,
      assignments: 'TOOLWARDEN_COMMAND=$mark',
      othersRemain: '[ -n "$(marked)" ]',
    }),
    env,
    descriptors: [],
    steer: (child, status) => ({ group: Promise.resolve(child.pid), kill: async () => void status.end() }),
    release() {},
  };
}

export const unfenced = (): Enclosure => ({
  prepare: async ({ env, plan }, bash) => processGroup(bash, { ...env, TMPDIR: plan.private.temp }),
  close() {},
});
