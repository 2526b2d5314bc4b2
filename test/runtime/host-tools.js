import * as z from 'zod';
import { defineTool } from '../../src/index.ts';

/** A host's tool of the given class that notes each input it runs with, in `runs`. */
export function noting(name, effectClass = 'change', { run = () => ({ text: 'done' }), ...more } = {}) {
  const runs = [];
  const tool = defineTool({
    name,
    description: 'A tool of the host.',
    input: z.object({ note: z.string().optional() }),
    effects: () => [{ kind: 'custom', class: effectClass, summary: `Do ${name}` }],
    run(input, capabilities) {
      runs.push(input);
      return run(input, capabilities);
    },
    ...more,
  });
  return { ...tool, runs };
}

/** A change that runs until `finish` is called or it is aborted. `started` gives its signal. */
export function slow(name = 'slow', more = {}) {
  let start;
  let finish;
  const started = new Promise((resolve) => {
    start = resolve;
  });
  const finished = new Promise((resolve) => {
    finish = () => resolve({ text: 'finished' });
  });
  function run(_, { signal }) {
    start(signal);
    return Promise.race([
      finished,
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
    ]);
  }
  return { ...noting(name, 'change', { run, ...more }), started, finish };
}

export const ended = (status, code) => ({ status, error: { code } });
export const approve = () => ({ decision: 'approve' });
