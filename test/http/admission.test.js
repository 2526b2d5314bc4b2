import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openServer } from '../support/server.js';

const write = ['workspace__writeFile', { path: 'a', content: 'x' }];

test('every described route wants a token, and one of its own role', async () => {
  const { as, agent, operator, tokens, watch } = await openServer();
  const { paths } = (await agent('GET /openapi.json')).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { tags }]) => [
      `${method.toUpperCase()} ${path.replace('{id}', 'abcd')}`,
      tags,
    ]),
  );
  expect(routes.length).toBeGreaterThan(20);
  expect(routes.filter(([, tags]) => !tags)).toEqual([['GET /healthz', undefined]]);
  expect((await as()('GET /healthz')).status).toBe(200);

  const forged = [
    undefined,
    'nonsense',
    tokens.agent.replace('agent.default', tokens.operator.split('.').slice(1, 3).join('.')),
  ];
  for (const [line, roles = []] of [...routes.filter(([, tags]) => tags), ['GET /'], ['GET /other']]) {
    for (const token of forged) expect([line, (await as(token)(line)).status]).toEqual([line, 401]);
    if (roles.length === 1)
      expect([line, (await (roles[0] === 'agent' ? operator : agent)(line)).status]).toEqual([line, 403]);
  }
  expect([await watch('a', {}), await watch('a', { authorization: `Bearer ${tokens.agent}` })]).toEqual([
    { status: 401 },
    { status: 403 },
  ]);
});

test("an agent cannot read, cancel or join another's calls, nor choose its level", async () => {
  const { call, agent, as, issue, cli } = await openServer();
  const other = as(await issue('agent', 'other'));
  const { id } = (await call(...write, { session: 'mine', key: 'k' })).body;
  const local = (await cli.call(...write, '--session', 'local')).value;

  for (const method of ['GET', 'DELETE']) {
    expect((await other(`${method} /api/calls/${id}`)).status).toBe(404);
    expect((await agent(`${method} /api/calls/${local.id}`)).status).toBe(404);
  }
  const intrude = (session) => other('POST /api/calls', { tool: write[0], arguments: write[1], session, key: 'k' });
  for (const session of ['mine', 'local', 'http-default-0123456789']) expect((await intrude(session)).status).toBe(403);
  expect((await other('POST /api/calls', { tool: 'output__read', arguments: { call_id: id } })).body.status).toBe(
    'failed',
  );
  expect((await cli.call(...write, '--session', 'mine')).value.error.code).toBe('foreign_session');
  expect((await call(...write, { autonomy: 'unsafe' })).status).toBe(400);
  expect(cli.has('a')).toBe(false);
});

test('no tool reaches the server, in this process or another, even where its address is listed', async () => {
  const lists = 'allowed_private_hosts = ["127.0.0.1", "localhost", "::ffff:127.0.0.1", "0.0.0.0"]';
  const { url, call, cli } = await openServer({ config: `[http_request]\nenabled = true\n${lists}` });
  for (const host of ['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '0.0.0.0']) {
    const input = { url: `${url.replace('127.0.0.1', host)}/healthz` };
    for (const outcome of [(await call('http_request', input)).body, (await cli.call('http_request', input)).value]) {
      expect(outcome).toMatchObject({ status: 'denied', error: { message: expect.stringContaining('own server') } });
    }
  }
});

test('a foreign Host or Origin is refused, on WebSockets too', async () => {
  const { operator, url, watch, tokens } = await openServer({ config: '[server]\nallowed_hosts = ["warden.example"]' });
  const statuses = async (headers) => [
    (await operator('GET /api/status', undefined, headers)).status,
    (await watch('a', { authorization: `Bearer ${tokens.operator}`, ...headers })).status ?? 200,
  ];
  for (const headers of [
    { host: 'evil.example' },
    { origin: 'http://evil.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
  ]) {
    expect(await statuses(headers)).toEqual([403, 403]);
  }
  for (const headers of [{ origin: url }, { host: 'warden.example', origin: 'https://warden.example' }]) {
    expect(await statuses(headers)).toEqual([200, 200]);
  }
});

test('a revoked token stops working, and loses its open sockets', async () => {
  const { as, issue, cli, watch } = await openServer();
  const token = await issue('operator', 'leaver');
  const { socket } = await watch('a', { authorization: `Bearer ${token}` });
  await cli.run(['token', 'operator', 'leaver', '--revoke']);
  await expect.poll(() => socket.readyState, { timeout: 10_000 }).toBe(socket.CLOSED);
  expect((await as(token)('GET /api/status')).status).toBe(401);
  expect(await issue('operator', 'leaver')).not.toBe(token);
});

test('a malformed or oversized body gets a 4xx that names the cause', async () => {
  const { agent, operator } = await openServer();
  const refused = (status, words) => ({ status, body: { error: { message: expect.stringContaining(words) } } });
  expect(await agent('POST /api/calls', '{"tool":')).toMatchObject(refused(400, 'not JSON'));
  expect(await agent('POST /api/calls', Buffer.from('{"tool":"\xff"}', 'latin1'))).toMatchObject(refused(400, 'UTF-8'));
  expect(await agent('POST /api/calls', { tool: 'a', args: {} })).toMatchObject(refused(400, 'args'));
  expect(await agent('POST /api/calls', { tool: 'a', session: '' })).toMatchObject(refused(400, 'session'));
  expect(await operator('POST /api/approvals/abcd', { decision: 'yes' })).toMatchObject(refused(400, 'decision'));
  expect(await operator('GET /api/traces?limit=0')).toMatchObject(refused(400, 'limit'));
  expect(await agent('PUT /api/calls')).toMatchObject(refused(405, 'POST'));
  for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
    expect(await agent('POST /api/calls', Buffer.alloc(21 * 2 ** 20, ' '), headers)).toMatchObject(
      refused(413, '20 MiB'),
    );
  }
  expect(
    (await agent('POST /api/calls', `\ufeff{"tool":"a","arguments":${'['.repeat(1e5)}${']'.repeat(1e5)}}`)).body.error
      .message,
  ).toContain('64');

  const lines = fc.constantFrom([agent, 'POST /api/calls'], [agent, 'POST /mcp'], [operator, 'POST /api/canvas/a']);
  const body = fc.oneof(
    fc.jsonValue(),
    fc.dictionary(fc.constantFrom('tool', 'arguments', 'session', 'key', 'content', 'method'), fc.jsonValue()),
  );
  await fc.assert(
    fc.asyncProperty(
      lines,
      body,
      async ([send, line], value) => (await send(line, JSON.stringify(value))).status < 500,
    ),
  );
});

test('a token that asks too often, or holds too many calls, gets 429 and spoils nothing for others', async () => {
  const { call, agent, operator } = await openServer({
    config: '[server]\nrequests_per_second = 10\nmax_open_calls = 2',
  });
  const hold = (path) => call('workspace__writeFile', { path, content: '' });
  const [first, , third] = [await hold('a'), await hold('b'), await hold('c')];
  expect([first.status, third.status]).toEqual([202, 429]);
  await agent(`DELETE /api/calls/${first.body.id}`);
  expect((await hold('c')).status).toBe(202);

  const burst = await Promise.all(Array.from({ length: 100 }, () => agent('GET /api/tools')));
  expect(burst.find(({ status }) => status === 429).headers['retry-after']).toBe('1');
  expect((await operator('GET /api/status')).status).toBe(200);
});

test('a port that is taken is bad usage', async () => {
  const { cli, url } = await openServer();
  expect(await cli.run(['serve', '--port', new URL(url).port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--port'),
  });
});
