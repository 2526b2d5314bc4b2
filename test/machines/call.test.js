import { expect, test } from 'vitest';
import { createActor } from 'xstate';
import { getSimplePaths } from 'xstate/graph';
import { accepts, callMachine, fold, statusOf } from '../../machines/call.ts';
import { endings } from '../../src/contract/outcome.ts';

const judged = (type) =>
  ['allow', 'ask', 'deny'].map((verdict) => ({ type, body: { judgement: { decision: { verdict } } } }));
const requested = { type: 'requested', body: {} };
const events = [
  requested,
  ...['asked', 'approved', 'started', ...endings].flatMap((type) => [{ type, body: {} }, ...judged(type)]),
];

// The event is part of a state's name, so that two events between the same two states make two paths.
const paths = getSimplePaths(callMachine, {
  input: {},
  events: (state) => events.filter((event) => accepts(state, event)),
  serializeState: (state, event) => JSON.stringify([state.value, event]),
}).map(({ state, steps }) => ({ state, history: [requested, ...steps.slice(1).map(({ event }) => event)] }));

const types = (history) => history.map(({ type }) => type);
const verdictOf = (history, type) => history.find((event) => event.type === type)?.body.judgement?.decision.verdict;
const reaching = (...statuses) => paths.filter(({ state }) => statuses.includes(statusOf(state)));

/** Sends every event to a live actor, whether or not it can happen. */
function live(history) {
  const steps = [];
  const actor = createActor(callMachine, { input: { begin: (step) => steps.push(step) } }).start();
  for (const event of history.slice(1)) actor.send(event);
  return { steps, value: actor.getSnapshot().value };
}

test('the paths reach every status', () => {
  const reached = new Set(paths.map(({ state }) => statusOf(state)));
  expect(reached).toEqual(new Set(['requested', 'awaiting_approval', 'executing', ...endings]));
});

test('a call executes only on an allow, or on an approval that the policy does not then deny', () => {
  const ways = reaching('executing').map(({ history }) =>
    [types(history).join(' '), verdictOf(history, 'asked'), verdictOf(history, 'started')].join(),
  );
  expect(new Set(ways)).toEqual(
    new Set([
      'requested started,,allow',
      'requested asked approved started,ask,allow',
      'requested asked approved started,ask,ask',
    ]),
  );
});

test('only a call that has executed can succeed, time out or be interrupted', () => {
  for (const { history } of reaching('succeeded', 'timed_out', 'interrupted'))
    expect(history.at(-2).type).toBe('started');
});

test('no event can happen twice, so a call has one answer, one run and one ending', () => {
  for (const { state, history } of paths) {
    const next = events.filter((event) => accepts(state, event));
    expect(next.filter(({ type }) => types(history).includes(type))).toEqual([]);
  }
});

test('an ending is final, and any other state can be cancelled', () => {
  for (const { state } of paths) {
    const next = types(events.filter((event) => accepts(state, event)));
    if (endings.includes(statusOf(state))) expect(next).toEqual([]);
    else expect(next).toContain('cancelled');
  }
});

test('a live actor ends where the fold does, having begun one step for each event', () => {
  const stepAfter = { requested: 'admit', asked: 'ask', approved: 'readmit', started: 'execute' };
  for (const { state, history } of paths) {
    const folded = fold(history);
    expect([folded.state.value, folded.refused, folded.states.length]).toEqual([
      state.value,
      undefined,
      history.length,
    ]);
    expect(live(history)).toEqual({
      value: state.value,
      steps: types(history).map((type) => stepAfter[type] ?? 'deliver'),
    });
  }
});

test('an event that cannot happen stops the fold, and does nothing to a live actor', () => {
  for (const { state, history } of paths.filter(({ state }) => state.status === 'active')) {
    for (const event of events.filter((event) => !accepts(state, event))) {
      const folded = fold([...history, event, { type: 'cancelled', body: {} }]);
      expect([folded.state.value, folded.refused]).toEqual([state.value, event]);
      expect(live([...history, event])).toEqual(live(history));
    }
  }
});
