import type { Effect } from '../../contract/effect.ts';

export interface Ticket {
  /** Absent if nothing is ahead. */
  ready?: Promise<unknown>;
  /** May come before `ready`. Those behind then still wait for those ahead. */
  release(): void;
}

const free: Ticket = { release() {} };

/** Queues calls that change the same thing. A ticket joins all of its queues at once, so none can deadlock. */
export function createLanes() {
  const tails = new Map<string, Promise<void>>();

  return {
    /** With `among`, it queues only with the tickets that name the same. */
    take(effects: readonly Effect[], among = ''): Ticket {
      const names = effects.flatMap((effect) => (effect.kind === 'files.write' ? `${among}\0${effect.path}` : []));
      if (names.length === 0) return free;
      const ahead = names.flatMap((name) => tails.get(name) ?? []);
      const ready = ahead.length > 0 ? Promise.all(ahead) : undefined;
      let release = () => {};
      const done: Promise<void> = new Promise<unknown>((resolve) => {
        release = () => resolve(ready);
      }).then(() => {
        for (const name of names) if (tails.get(name) === done) tails.delete(name);
      });
      for (const name of names) tails.set(name, done);
      return { ready, release };
    },
  };
}

export type Lanes = ReturnType<typeof createLanes>;
