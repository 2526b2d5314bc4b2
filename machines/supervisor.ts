import { setup } from 'xstate';

/** What the supervisor has the runtime do. */
export interface Duties {
  /** Cancels the calls that are under way, and stops background processes. */
  stopWork(): void;
  /** Also sends away the callers who wait for an approval. `drained` follows when no caller is left. */
  drain(): void;
  /** Ends the workers and sandboxes, and closes the journal. */
  release(): void;
}

/**
 * The life of a runtime. Its calls are root actors that it keeps in a map, because the cost of spawning a child grows
 * with the number of children.
 */
export const supervisorMachine = setup({
  types: {
    context: {} as Duties,
    input: {} as Duties,
    events: {} as { type: 'halt' | 'resume' | 'close' | 'drained' },
  },
  actions: {
    stopWork: ({ context }) => context.stopWork(),
    drain: ({ context }) => context.drain(),
    release: ({ context }) => context.release(),
  },
}).createMachine({
  id: 'supervisor',
  context: ({ input }) => input,
  initial: 'running',
  states: {
    running: { tags: 'open', on: { halt: 'halted', close: 'closing' } },
    halted: { tags: 'open', entry: 'stopWork', on: { resume: 'running', close: 'closing' } },
    closing: { entry: 'drain', on: { drained: 'closed' } },
    closed: { type: 'final', entry: 'release' },
  },
});
