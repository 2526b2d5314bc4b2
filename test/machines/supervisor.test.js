import { expect, test } from 'vitest';
import { createActor } from 'xstate';
import { getSimplePaths } from 'xstate/graph';
import { supervisorMachine } from '../../machines/supervisor.ts';

const events = ['halt', 'resume', 'close', 'drained'];
const dutiesFor = (done) =>
  Object.fromEntries(['stopWork', 'drain', 'release'].map((duty) => [duty, () => done.push(duty)]));

const paths = getSimplePaths(supervisorMachine, { input: dutiesFor([]) }).map(({ steps }) =>
  steps.slice(1).map(({ event }) => event.type),
);

function live(path) {
  const done = [];
  const actor = createActor(supervisorMachine, { input: dutiesFor(done) }).start();
  for (const type of path) if (actor.getSnapshot().status === 'active') actor.send({ type });
  const state = actor.getSnapshot();
  return { value: state.value, open: state.hasTag('open'), status: state.status, done };
}

/** Each path of the graph, and each of them followed by any two events. */
const runs = paths.flatMap((path) => [path, ...events.flatMap((one) => events.map((two) => [...path, one, two]))]);

test('the paths reach every state', () => {
  expect(new Set(paths.map((path) => live(path).value))).toEqual(new Set(Object.keys(supervisorMachine.states)));
});

test('a runtime is open until it is asked to close, and nothing opens it again', () => {
  for (const run of runs) expect(live(run).open).toBe(!run.includes('close'));
});

test('closing drains once, and releases once, only after the calls have drained', () => {
  for (const run of runs) {
    const { done, status } = live(run);
    const isDrained = /close.*drained/.test(run.join());
    const expected = isDrained ? ['drain', 'release'] : run.includes('close') ? ['drain'] : [];
    expect(done.filter((duty) => duty !== 'stopWork')).toEqual(expected);
    expect(status).toBe(isDrained ? 'done' : 'active');
  }
});

test('work is stopped once for each halt, however often the halt is reported', () => {
  for (const run of runs) {
    const switches = run
      .filter((type) => type !== 'drained')
      .join(' ')
      .replace(/close.*/, '');
    expect(live(run).done.filter((duty) => duty === 'stopWork')).toHaveLength(
      switches.match(/(?:halt ?)+/g)?.length ?? 0,
    );
  }
});
