import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createOperator } from '../../src/index.ts';
import { openRuntime } from '../support/open-runtime.js';
import { approve, ended, noting, slow } from './host-tools.js';

test('cancelling stops one call and spares its neighbour', async () => {
  const [one, other] = [slow('one'), slow('other')];
  const { session } = await openRuntime({ tools: [one, other], autonomy: 'full' });
  const caller = new AbortController();
  const outcomes = Promise.all([session.call('one', {}, { signal: caller.signal }), session.call('other')]);
  await Promise.all([one.started, other.started]);
  caller.abort();
  other.finish();
  expect(await outcomes).toMatchObject([{ status: 'cancelled' }, { status: 'succeeded' }]);
});

test('a call that is cancelled beforehand never runs', async () => {
  const post = noting('post');
  const { session } = await openRuntime({ tools: [post], autonomy: 'full' });
  expect(await session.call('post', {}, { signal: AbortSignal.abort() })).toMatchObject({ status: 'cancelled' });
  expect(post.runs).toEqual([]);
});

test.each([
  ['never settles', () => new Promise(() => {})],
  [
    'returns quietly once aborted',
    (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', () => resolve({}))),
  ],
])('a tool that %s times out', async (_, run) => {
  const { session } = await openRuntime({ tools: [noting('stuck', 'read', { run, timeout: () => 0.05 })] });
  expect(await session.call('stuck')).toMatchObject(ended('timed_out', 'timed_out'));
});

test('waiting for approval uses none of the time', async () => {
  const post = noting('post', 'change', { timeout: () => 0.1, run: () => nextTurn({ text: 'done' }) });
  const onApproval = () => new Promise((resolve) => setTimeout(resolve, 300, approve()));
  const { session } = await openRuntime({ tools: [post], onApproval });
  expect(await session.call('post')).toMatchObject({ status: 'succeeded' });
});

test('a halt from elsewhere cancels running calls, denies new and approved ones, and ends with resume', async () => {
  const [tool, post] = [slow(), noting('post')];
  const { runtime, session, approvals, place } = await openRuntime({ tools: [tool, post] });
  const free = runtime.session({ autonomy: 'unsafe' });
  const [running, waiting] = [free.call('slow'), session.call('post')];
  const request = await approvals.next();
  await tool.started;

  const operator = await createOperator({ home: place.home });
  await operator.halt();
  expect(await running).toMatchObject(ended('cancelled', 'halted'));
  expect(await free.call('calculator', { function: 'abs', x: 1 })).toMatchObject(ended('denied', 'halted'));
  await request.approve();
  expect(await waiting).toMatchObject(ended('denied', 'halted'));

  await operator.resume();
  await operator.close();
  expect(await free.call('post')).toMatchObject({ status: 'succeeded' });
  expect(await runtime.trace.replay()).toMatchObject({ ok: true });
});

test('the hourly budget counts changes exactly, under load and across a restart, and spares reads', async () => {
  const tools = [noting('post'), noting('look', 'read')];
  const options = { tools, autonomy: 'full', config: { autonomy: { max_actions_per_hour: 3 } } };
  const before = await openRuntime(options);
  await Promise.all(Array.from({ length: 10 }, () => before.session.call('post')));
  await before.runtime.close();

  const { session, runtime } = await openRuntime({ ...options, place: before.place });
  expect(await session.call('post')).toMatchObject(ended('denied', 'budget_spent'));
  expect(await session.call('look')).toMatchObject({ status: 'succeeded' });
  expect(tools[0].runs).toHaveLength(3);
  expect(await runtime.trace.replay()).toMatchObject({ ok: true });
});

test('closing cancels running calls, records that, and refuses later ones', async () => {
  const tool = slow();
  const { session, runtime, place } = await openRuntime({ tools: [tool], autonomy: 'full' });
  const outcome = session.call('slow');
  await tool.started;
  await runtime.close();
  expect(await outcome).toMatchObject(ended('cancelled', 'closed'));
  expect(await session.call('slow')).toMatchObject(ended('failed', 'closed'));
  expect(await (await openRuntime({ place })).runtime.trace.list()).toMatchObject([{ status: 'cancelled' }]);
});

test('in any interleaving, every call resolves, no key runs twice, and the record replays', async () => {
  const move = fc.record({
    kind: fc.constantFrom('call', 'call', 'call', 'hurry', 'leave', 'abort', 'approve', 'deny', 'halt', 'turn', 'turn'),
    key: fc.constantFrom('a', 'b', 'c'),
    autonomy: fc.constantFrom('full', 'supervised'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 8, maxLength: 25 }), async (moves) => {
      const effects = () => [{ kind: 'files.write', path: 'shared' }];
      const post = noting('post', 'change', { effects, run: () => nextTurn({ text: 'done' }) });
      const { runtime, place } = await openRuntime({ tools: [post] });
      const [outcomes, callers] = [[], []];
      for (const { kind, key, autonomy } of moves) {
        if (/call|hurry|leave/.test(kind)) {
          callers.push(new AbortController());
          const options = {
            key,
            signal: callers.at(-1).signal,
            waitForApproval: kind === 'call' ? undefined : 0,
            afterApproval: kind === 'leave' ? () => {} : undefined,
          };
          outcomes.push(runtime.session({ id: 's', autonomy }).call('post', { note: key }, options));
        } else if (kind === 'abort') callers.splice(key === 'a' ? 0 : -1, 1)[0]?.abort();
        else if (kind === 'halt') await (key === 'a' ? runtime.halt() : runtime.resume());
        else if (kind === 'turn') await nextTurn();
        else {
          const [request] = await runtime.approvals.list();
          if (request)
            await runtime.approvals
              .answer(request.id, { decision: kind })
              .catch(({ code }) => expect(code).toBe('not_waiting'));
        }
      }
      await runtime.close();

      const operator = await createOperator({ home: place.home });
      const [calls, replay] = [await operator.trace.list(), await operator.trace.replay()];
      await operator.close();
      const ran = post.runs.map(({ note }) => note);
      expect(ran).toEqual([...new Set(ran)]);
      expect(replay.differences).toEqual([]);
      expect(calls.filter(({ status }) => /executing|interrupted|failed/.test(status))).toEqual([]);
      for (const { key } of calls.filter(({ status }) => status === 'succeeded')) expect(ran).toContain(key);
      for (const { status } of await Promise.all(outcomes))
        expect(status).toMatch(/succeeded|denied|cancelled|awaiting/);
    }),
    { numRuns: Number(process.env.RUNS ?? 100) },
  );
}, 600_000);
