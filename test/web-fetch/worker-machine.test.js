import { expect, test } from 'vitest';
import { createActor, SimulatedClock } from 'xstate';
import { workerMachine } from '../../machines/worker.ts';

/** Each step is an event, or milliseconds that pass. */
function live(steps) {
  const done = [];
  const duties = Object.fromEntries(['hold', 'release', 'kill'].map((duty) => [duty, () => done.push(duty)]));
  const clock = new SimulatedClock();
  const actor = createActor(workerMachine, { input: { idleMs: 100, ...duties }, clock }).start();
  for (const step of steps) {
    if (typeof step === 'number') clock.increment(step);
    else actor.send(step === 'spent' ? { type: 'reply', spent: true } : { type: step, spent: false });
  }
  return done.join(' ');
}

test.each([
  ['is never ended for idleness while it works', ['reply', 99, 'task', 1000], 'hold release hold'],
  ['is ended once it has been idle for long', ['reply', 100], 'hold release kill'],
  ['is ended when the pool closes', ['reply', 'close'], 'hold release kill'],
  ['is never idle after a reply that spends it', ['spent'], 'hold kill'],
  ['is ended with its call', ['abort'], 'hold kill'],
  ['is not offered again after dying while idle', ['reply', 'exit'], 'hold release kill'],
])('a worker process %s', (_, steps, duties) => expect(live(steps)).toBe(duties));
