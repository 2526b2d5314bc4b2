import { setup } from 'xstate';

/** What a worker process's life has the pool do. */
export interface Keeper {
  idleMs: number;
  /** A busy process keeps ours alive. */
  hold(): void;
  /** An idle one does not. */
  release(): void;
  kill(): void;
}

/** `spent` says that the process is unfit for more work: it has failed, or holds memory that it cannot give back. */
export type WorkerEvent = { type: 'task' | 'abort' | 'exit' | 'close' } | { type: 'reply'; spent: boolean };

/** The life of a worker process, which is started for a task. None is restarted: the next task gets a fresh one. */
export const workerMachine = setup({
  types: { context: {} as Keeper, input: {} as Keeper, events: {} as WorkerEvent },
  actions: {
    hold: ({ context }) => context.hold(),
    release: ({ context }) => context.release(),
    kill: ({ context }) => context.kill(),
  },
  guards: { spent: ({ event }) => event.type === 'reply' && event.spent },
  delays: { unused: ({ context }) => context.idleMs },
}).createMachine({
  id: 'worker',
  context: ({ input }) => input,
  initial: 'busy',
  states: {
    busy: {
      entry: 'hold',
      on: { reply: [{ guard: 'spent', target: 'ended' }, { target: 'idle' }], abort: 'ended', exit: 'ended' },
    },
    idle: { entry: 'release', after: { unused: 'ended' }, on: { task: 'busy', exit: 'ended', close: 'ended' } },
    ended: { type: 'final', entry: 'kill' },
  },
});
