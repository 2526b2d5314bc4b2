import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../support/cli.js';
import { eras, summarise } from '../support/mcp-client.js';
import { openServer } from '../support/server.js';

const append = ['workspace__writeFile', { path: 'log', content: 'x', mode: 'append' }];
const patient = { timeout: 15_000 };

test('a call gives its outcome, and one that must wait runs once it is approved, without being asked for again', async () => {
  const { call, agent, operator, cli, issue, as } = await openServer();
  expect(await call('calculator', { function: 'add', values: [1, 2] })).toMatchObject({
    status: 200,
    body: { status: 'succeeded', data: { result: 3 } },
  });
  const { status, body } = await call(...append);
  expect([status, body.status, cli.has('log')]).toEqual([202, 'awaiting_approval', false]);
  expect((await call(...append)).body.id).toBe(body.id);
  expect((await operator('GET /api/approvals')).body).toMatchObject([
    { id: body.id, diff: expect.stringContaining('+x') },
  ]);

  expect(
    await as(await issue('operator', 'on-call'))(`POST /api/approvals/${body.id}`, {
      decision: 'approve',
      always: true,
    }),
  ).toMatchObject({ status: 200 });
  expect(await operator(`POST /api/approvals/${body.id}`, { decision: 'deny' })).toMatchObject({ status: 409 });
  await eventually(() => cli.has('log'));
  // The caller has not had the outcome yet, so this is still the same call, although a grant now covers it.
  expect((await call(...append)).body).toMatchObject({ id: body.id, status: 'succeeded' });
  expect((await agent(`GET /api/calls/${body.id}`)).body).toMatchObject({
    status: 'succeeded',
    data: { created: true },
  });
  expect(cli.read('log')).toBe('x');
  expect((await operator(`GET /api/traces/${body.id}`)).body.timeline[2].body).toMatchObject({
    by: 'on-call',
    via: 'http',
  });
});

test('DELETE cancels a call that waits, and one that runs', async () => {
  const { call, agent, operator, cli } = await openServer();
  const waiting = (await call(...append)).body;
  expect((await agent(`DELETE /api/calls/${waiting.id}`)).body.status).toBe('cancelled');
  expect((await operator('GET /api/approvals')).body).toEqual([]);

  const { id } = (await call('workspace__runShell', { command: 'touch begun; sleep 600' })).body;
  await operator(`POST /api/approvals/${id}`, { decision: 'approve' });
  await eventually(() => cli.has('begun'));
  expect((await agent(`GET /api/calls/${id}`)).body.status).toBe('executing');
  expect((await agent(`DELETE /api/calls/${id}`)).body.status).toBe('cancelled');
});

test('SIGTERM lets a running call finish, and tokens, keys and waiting calls outlast the server', async () => {
  const config = '[[rules]]\ntool = "workspace__runShell"\ndecision = "allow"';
  const first = await openServer({ config });
  const { id } = (await first.call(...append, { key: 'k' })).body;
  const running = first.call('workspace__runShell', { command: 'touch begun; sleep 0.7; echo done' });
  await eventually(() => first.cli.has('begun'));
  first.child.kill('SIGTERM');
  expect((await running).body.status).toBe('succeeded');
  expect((await first.done).code).toBe(0);

  const second = await openServer({ cli: first.cli });
  expect(second.tokens).toEqual(first.tokens);
  await second.operator(`POST /api/approvals/${id}`, { decision: 'approve' });
  expect((await second.call(...append, { key: 'k' })).body).toMatchObject({ id, status: 'succeeded' });
});

test('a call that outlasts the time to drain is cancelled', async () => {
  const { call, cli, child, done } = await openServer({
    config: '[server]\ndrain_secs = 0.2',
    args: ['--autonomy', 'full'],
  });
  const running = call('workspace__runShell', { command: 'touch begun; sleep 600' });
  await eventually(() => cli.has('begun'));
  child.kill('SIGTERM');
  expect([(await running).body.status, (await done).code]).toEqual(['cancelled', 0]);
});

test.each([2025, 2026])('a %i MCP client calls tools, can cancel, and is never the one to approve', async (era) => {
  const { url, tokens, operator, cli } = await openServer();
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode: eras[era] } },
  );
  const forms = [];
  client.setRequestHandler('elicitation/create', (form) => forms.push(form) && { action: 'accept', content: {} });
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', url), {
      requestInit: { headers: { authorization: `Bearer ${tokens.agent}` } },
    }),
  );
  onTestFinished(() => client.close());
  const waiting = async () => (await operator('GET /api/approvals')).body;
  const call = (options) => client.callTool({ name: append[0], arguments: append[1] }, options);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('canvas');

  const caller = new AbortController();
  call({ signal: caller.signal }).catch(() => {});
  await expect.poll(waiting, patient).toHaveLength(1);
  caller.abort();
  await expect.poll(waiting, patient).toEqual([]);

  const outcome = call();
  const { id } = await eventually(async () => (await waiting())[0]);
  await operator(`POST /api/approvals/${id}`, { decision: 'approve' });
  expect(summarise(await outcome)).toMatchObject({ id, status: 'succeeded' });
  expect([forms, cli.read('log')]).toEqual([[], 'x']);
});

test('halt, the event stream and the metrics show what any process does', async () => {
  const { url, tokens, operator, call, cli } = await openServer();
  const stream = await fetch(`${url}/api/events`, { headers: { authorization: `Bearer ${tokens.operator}` } });
  let heard = '';
  stream.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(
      new WritableStream({
        write: (text) => {
          heard += text;
        },
      }),
    )
    .catch(() => {});
  const { id } = (await cli.call(...append)).value;
  await expect.poll(() => heard, patient).toContain(`"call":"${id}","type":"asked"`);

  await operator('POST /api/halt');
  expect((await cli.call('calculator', { function: 'abs', x: 1 })).value.error.code).toBe('halted');
  await call('made_up');
  const { body } = await operator('GET /metrics');
  for (const line of [
    'calls_total{tool="unknown",status="failed"} 1',
    'approvals_waiting 1',
    'halted 1',
    'viewers 1',
  ]) {
    expect(body).toContain(`toolwarden_${line}`);
  }
  expect((await operator('POST /api/resume')).body).toEqual({ halted: false });
});

test('traces are found by session, status, tool and text, a page at a time', async () => {
  const { call, operator } = await openServer({ files: { 'a_b.txt': '' } });
  for (const x of [1, 2, 3]) await call('calculator', { function: 'abs', x }, { session: 'sums' });
  await call('workspace__readFile', { path: 'a_b.txt' });
  await call('workspace__readFile', { path: 'aXb.txt' });
  await call('workspace__writeFile', { path: 'big', content: `Needle "100%" ${'x'.repeat(5000)}` });
  const find = async (query) => (await operator(`GET /api/traces?${new URLSearchParams(query)}`)).body;
  const summaries = async (query) => (await find(query)).calls.map(({ summary }) => summary);

  const first = await find({ session: 'sums', limit: 2 });
  expect(first.calls.map(({ summary }) => JSON.parse(summary).x)).toEqual([3, 2]);
  expect(await find({ session: 'sums', limit: 2, before: first.next })).toEqual({
    calls: [expect.objectContaining({ tool: 'calculator' })],
  });
  expect(await summaries({ text: 'A_B' })).toEqual(['{"path":"a_b.txt"}']);
  expect(await summaries({ status: 'failed', tool: 'workspace__readFile' })).toEqual(['{"path":"aXb.txt"}']);
  expect(await summaries({ status: 'awaiting_approval', text: 'needle "100%"' })).toEqual(['Write big']);
  expect(await summaries({ status: 'executing' })).toEqual([]);
  expect((await operator('GET /api/sessions')).body).toMatchObject([{ owner: 'agent:default' }, { id: 'sums' }]);

  await operator('POST /api/chain');
  await expect.poll(async () => (await operator('GET /api/chain')).body.last, patient).toMatchObject({ ok: true });
});
