import { describe, expect, test, vi } from 'vitest';
import { throughInbox } from '../../src/mcp/asking.ts';
import { eventually, openCli } from '../support/cli.js';
import { connect, connectRaw, eras, summarise } from '../support/mcp-client.js';
import { openRuntime, textOf } from '../support/open-runtime.js';

const append = (path = 'log.txt') => ['workspace__writeFile', { path, content: 'x', mode: 'append' }];

describe.each(Object.keys(eras))('for a %s client', (era) => {
  async function answering(reply) {
    const cli = openCli();
    const onForm = vi.fn(() => reply);
    return { cli, onForm, ...(await connect(cli, { era, onForm })) };
  }

  test('accepting the form approves that call alone, and is recorded', async () => {
    const { cli, call, onForm } = await answering({ action: 'accept', content: {} });
    const { id, status } = await call(...append());
    expect({ status, text: cli.read('log.txt') }).toEqual({ status: 'succeeded', text: 'x' });
    expect(onForm.mock.calls[0][0].message).toMatch(/log\.txt.*\+x/s);
    const { timeline } = (await cli.json('trace', 'show', id)).value;
    expect(timeline.find(({ type }) => type === 'approved').body.via).toBe('mcp');

    await call(...append());
    expect(onForm).toHaveBeenCalledTimes(2);
  });

  test('"always" spares the next question, for that folder only', async () => {
    const { call, onForm } = await answering({ action: 'accept', content: { decision: 'always' } });
    await call(...append('notes/a'));
    await call(...append('notes/b'));
    expect(onForm).toHaveBeenCalledTimes(1);
    await call(...append('src/a'));
    expect(onForm).toHaveBeenCalledTimes(2);
  });

  test.each([
    [{ action: 'accept', content: { decision: 'deny', reason: 'Ask Ops.' } }, /Ask Ops\./],
    [{ action: 'accept', content: { decision: 'perhaps' } }, /denied/i],
    [{ action: 'decline' }, /denied/i],
    [{ action: 'cancel' }, /dismissed/],
  ])('%j denies', async (reply, text) => {
    const { cli, call } = await answering(reply);
    expect(await call(...append())).toMatchObject({
      isError: true,
      status: 'denied',
      text: expect.stringMatching(text),
    });
    expect(cli.has('log.txt')).toBe(false);
  });

  test('an answer from the CLI that comes first stands', async () => {
    const cli = openCli();
    const onForm = async () => {
      await cli.run(['deny', (await cli.nextRequest()).id]);
      return { action: 'accept', content: {} };
    };
    const { call } = await connect(cli, { era, onForm });
    expect(await call(...append())).toMatchObject({ status: 'denied' });
    expect(cli.has('log.txt')).toBe(false);
  });

  test('without forms, the call waits for the CLI', async () => {
    const cli = openCli();
    const { call } = await connect(cli, { era });
    const outcome = call(...append());
    await cli.run(['approve', (await cli.nextRequest()).id]);
    expect(await outcome).toMatchObject({ status: 'succeeded' });
  });
});

test("a 2025 client's form is withdrawn once the CLI has answered", async () => {
  const cli = openCli();
  let form;
  const onForm = (_, signal) => {
    form = signal;
    return new Promise(() => {});
  };
  const { call } = await connect(cli, { onForm });
  const outcome = call(...append());
  await eventually(() => form);
  await cli.run(['approve', (await cli.nextRequest()).id]);
  expect(await outcome).toMatchObject({ status: 'succeeded' });
  expect(await eventually(() => form.aborted)).toBe(true);
});

test('a form that the client fails to show leaves the call to the CLI', async () => {
  const cli = openCli();
  const onForm = vi.fn(() => Promise.reject(new Error('No window')));
  const outcome = (await connect(cli, { onForm })).call(...append());
  await eventually(() => onForm.mock.calls.length);
  await cli.run(['approve', (await cli.nextRequest()).id]);
  expect(await outcome).toMatchObject({ status: 'succeeded' });
});

test('a 2026 reply counts only with the state that was issued for that very call, and only once', async () => {
  const cli = openCli();
  const server = connectRaw(cli);
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  const send = async (path, more) => {
    const [name, input] = append(path);
    return (await server.request('tools/call', { name, arguments: input, _meta, ...more })).result;
  };
  const yes = (requestState) => ({ requestState, inputResponses: { approval: { action: 'accept', content: {} } } });

  const { requestState } = await send('a');
  await send('b');
  const ids = (await cli.json('approvals')).value.map(({ id }) => id);
  for (const state of [undefined, ids[1], requestState, `${requestState}x`]) {
    expect(await send('b', yes(state))).toMatchObject({ resultType: 'input_required' });
  }
  expect((await cli.json('approvals')).value.map(({ id }) => id)).toEqual(ids);

  expect(summarise(await send('a', yes(requestState)))).toMatchObject({ status: 'succeeded' });
  expect(await send('a', yes(requestState))).toMatchObject({ resultType: 'input_required' });
  expect({ a: cli.read('a'), b: cli.has('b') }).toEqual({ a: 'x', b: false });
});

test('without forms, the client hears how to approve before it would give up, and the same call joins', async () => {
  const { session, approvals, workspace } = await openRuntime();
  const log = vi.fn();
  const patience = [];
  const ask = (waitForApproval) =>
    throughInbox(log)((options) => {
      patience.push(options.waitForApproval);
      return session.call(...append(), { ...options, waitForApproval });
    });

  const waiting = await ask(200);
  expect(patience).toEqual([45_000]);
  expect(textOf(waiting)).toContain(`toolwarden approve ${waiting.id}`);

  await (await approvals.next()).approve();
  expect(await ask(10_000)).toMatchObject({ id: waiting.id, status: 'succeeded' });
  expect(workspace.read('log.txt')).toBe('x');
});
