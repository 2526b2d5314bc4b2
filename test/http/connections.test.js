import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { openServer } from '../support/server.js';

const patient = { timeout: 15_000 };
const sum = ['calculator', { function: 'add', values: [1, 2] }];
const mcpHeaders = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const write = (id) => ({
  ...{ jsonrpc: '2.0', id, method: 'tools/call' },
  params: { name: 'workspace__writeFile', arguments: { path: `${id}`, content: '' } },
});

function requestText(line, token, body = '', more = {}) {
  const headers = { host: 'localhost', authorization: `Bearer ${token}`, 'content-length': body.length, ...more };
  return [`${line} HTTP/1.1`, ...Object.entries(headers).map((pair) => pair.join(': ')), '', body].join('\r\n');
}

function send(url, bytes) {
  const socket = connect({ port: new URL(url).port, host: '127.0.0.1', allowHalfOpen: true }).on('error', () => {});
  onTestFinished(() => socket.destroy());
  socket.write(bytes);
  return socket;
}

test('a client that offers HTTP/2 is answered in HTTP/1.1', async () => {
  const { agent } = await openServer();
  const offer = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  expect((await agent('POST /api/calls', { tool: sum[0], arguments: sum[1] }, offer)).body.data).toEqual({ result: 3 });
  expect((await agent('GET /api/tools', undefined, offer)).status).toBe(200);
});

test('HEAD on the event stream is answered, and makes no viewer', async () => {
  const { operator } = await openServer();
  expect(await operator('HEAD /api/events')).toMatchObject({ headers: { 'content-type': 'text/event-stream' } });
  expect((await operator('GET /metrics')).body).toContain('toolwarden_viewers 0');
});

test('a lost connection gives up every viewer and call that was queued on it', async () => {
  const { url, tokens, operator, call } = await openServer({ config: '[server]\nmax_open_calls = 2' });
  const metrics = async () => (await operator('GET /metrics')).body;
  const calls = [{}, { 'mcp-protocol-version': '2025-11-25' }].map((version, id) =>
    requestText('POST /mcp', tokens.agent, JSON.stringify(write(id)), { ...mcpHeaders, ...version }),
  );
  const socket = send(url, requestText('GET /api/events', tokens.operator).repeat(2) + calls.join(''));
  await expect.poll(metrics, patient).toMatch(/viewers 2\n.*approvals_waiting 2\n/s);
  socket.destroy();
  await expect.poll(metrics, patient).toMatch(/viewers 0\n.*approvals_waiting 0\n/s);
  expect((await call(...sum)).status).toBe(200);
});

test("each call of an MCP batch counts against the token's share, and a repeat of a waiting call does not", async () => {
  const { agent, call } = await openServer({ config: '[server]\nmax_open_calls = 2' });
  expect((await agent('POST /mcp', [1, 2, 3].map(write), mcpHeaders)).status).toBe(429);
  const { name, arguments: input } = write(1).params;
  for (let repeat = 0; repeat < 4; repeat++) expect((await call(name, input)).status).toBe(202);
});

test("unfinished uploads are held to the token's share, which they give back when they break off", async () => {
  const { url, tokens, agent, as, issue } = await openServer();
  const large = '{"tool":"a"}'.padEnd(19 * 2 ** 20);
  const unfinished = Buffer.from(requestText('POST /api/calls', tokens.agent, large)).subarray(0, -1);
  const sockets = Array.from({ length: 7 }, () => send(url, unfinished));
  const refusal = await new Promise((resolve) => sockets.map((socket) => socket.once('data', resolve)));
  expect(String(refusal)).toContain('HTTP/1.1 429');
  expect((await as(await issue('agent', 'other'))('POST /api/calls', large)).status).toBe(200);

  for (const socket of sockets) socket.destroy();
  await expect.poll(async () => (await agent('POST /api/calls', large)).status, patient).toBe(200);
});

test('arguments that are nested too deeply are refused, even in a body of unknown length', async () => {
  const { agent } = await openServer();
  const deep = `{"tool":"a","arguments":${'['.repeat(1e5)}${']'.repeat(1e5)}}`;
  expect((await agent('POST /api/calls', deep, { 'transfer-encoding': 'chunked' })).body.status).toBe('failed');
});

test('SIGTERM ends the server, although a refused WebSocket stays open and another arrives late', async () => {
  const { url, tokens, child, done, operator } = await openServer();
  const upgrade = (token) =>
    requestText('GET /ws/canvas/a', token, '', {
      ...{ connection: 'Upgrade', upgrade: 'websocket' },
      ...{ 'sec-websocket-version': 13, 'sec-websocket-key': Buffer.alloc(16).toString('base64') },
    });
  const late = send(url, upgrade(tokens.operator).slice(0, -2));
  const viewer = send(url, requestText('GET /api/events', tokens.operator));
  const [[refusal]] = await Promise.all([once(send(url, upgrade('wrong')), 'data'), once(viewer, 'data')]);
  expect(String(refusal)).toContain('HTTP/1.1 401');
  await operator('GET /api/status');

  child.kill('SIGTERM');
  await once(viewer.resume(), 'end');
  late.write('\r\n');
  expect((await done).code).toBe(0);
});
