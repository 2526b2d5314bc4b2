import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { brotliCompressSync, createGzip, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { serve } from '../support/web.js';
import { failed, openWeb, succeeded } from './open-web.js';

async function open(reply, options) {
  const site = await serve(reply);
  const web = await openWeb({ hosts: { 'api.test': site, 'other.test': site }, ...options });
  return { ...web, site, send: (input, more) => web.request('http://api.test/v1', input, more) };
}

const answering = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);

function* forever(chunk) {
  for (;;) yield chunk;
}

test('a request goes out as it was given, and its status, headers and body come back', async () => {
  const { send, site } = await open(answering(201, { 'X-Id': '7' }, '{"id":7}'));
  const outcome = await send({ method: 'post', headers: '{"X-Trace":"a"}', body: { name: '완료' } });
  expect(outcome).toMatchObject({ ...succeeded, data: { status: 201, headers: { 'x-id': '7' } } });
  expect(outcome.text).toMatch(/^HTTP 201 Created\nx-id: 7\n.*\n\n\{"id":7\}$/s);
  expect(site.seen.requests).toMatchObject([
    {
      method: 'POST',
      url: '/v1',
      body: '{"name":"완료"}',
      headers: { 'x-trace': 'a', 'content-type': 'application/json' },
    },
  ]);
});

test('an error status fails and keeps its body, and a redirect is shown but not followed', async () => {
  const missing = await (await open(answering(404, {}, 'No such order'))).send();
  expect(missing).toMatchObject({
    ...failed('http_error'),
    data: { status: 404 },
    text: expect.stringContaining('No such order'),
  });
  const { send, site } = await open(answering(302, { location: 'http://other.test/' }));
  expect((await send()).text).toContain('location: http://other.test/');
  expect(site.seen.requests).toHaveLength(1);
});

test.each([
  [{ headers: { a: 'b\r\nHost: other.test' } }, 'headers.a'],
  [{ headers: { Host: 'other.test' } }, 'headers.Host'],
  [{ headers: { 'X-HTTP-Method-Override': 'DELETE' } }, 'Override'],
  [{ body: 'x' }, 'body'],
  [{ method: 'CONNECT' }, 'method'],
  [{ url: 'file:///etc/hosts' }, 'url'],
  [{ url: 'api.test/v1' }, 'https://'],
  [{ url: 'http://api.test/?key={{secret:SHOP}}' }, 'header or the body'],
])('%j is refused before anything is sent', async (input, named) => {
  const { send, site } = await open();
  expect(await send(input)).toMatchObject({ ...failed('invalid_input'), text: expect.stringContaining(named) });
  expect(site.seen.connections).toBe(0);
});

test('reading methods run, others ask, and "always" covers that host alone', async () => {
  const { send, request, approvals } = await open('ok', { autonomy: 'supervised' });
  for (const method of ['GET', 'HEAD', 'OPTIONS']) expect(await send({ method })).toMatchObject(succeeded);
  const first = send({ method: 'DELETE', body: 'all' });
  const asked = await approvals.next();
  expect(asked.details).toMatch(/^DELETE http:\/\/api.test\/v1\n.*body: "all"/s);
  await asked.approve({ always: true });
  expect([await first, await send({ method: 'PUT' })]).toMatchObject([succeeded, succeeded]);
  expect((await request('http://other.test/', { method: 'PUT' }, { waitForApproval: 0 })).status).toBe(
    'awaiting_approval',
  );
});

test('a secret is filled in on the way out, for its hosts only, after asking, and is masked in the reply', async () => {
  const value = 'sk_"live"_9f3a';
  const echo = (request, response) =>
    response.writeHead(200, { 'set-cookie': 'id=9f3a; Path=/' }).end(JSON.stringify(request));
  const config = {
    secrets: { SHOP: { value, hosts: ['api.test'] }, UNSET: { env: 'NO_SUCH_VARIABLE', hosts: ['api.test'] } },
  };
  const asked = [];
  const onApproval = (request) => asked.push(request) && { decision: 'approve' };
  const { send, request, site, runtime, place } = await open(echo, { config, autonomy: 'supervised', onApproval });
  const headers = { Authorization: 'Bearer {{secret:SHOP}}' };

  const outcomes = [
    await send({ headers }),
    await send({ method: 'POST', body: '{"key":"{{secret:SHOP}}"}', headers: { 'X-Api-Key': 'typed-9f3a-key' } }),
    await request('http://kim:pass-9f3a@api.test/'),
  ];
  expect(await request('http://other.test/', { headers })).toMatchObject({
    status: 'denied',
    error: { code: 'secret_refused' },
  });
  expect((await send({ headers: { a: '{{secret:SHPO}}' } })).text).toContain('SHOP, UNSET');
  expect(await send({ headers: { a: '{{secret:UNSET}}' } })).toMatchObject(failed('missing_secret'));

  const [first, second, third, ...others] = site.seen.requests;
  expect([first.headers.authorization, JSON.parse(second.body).key, third.headers.authorization, others]).toEqual([
    `Bearer ${value}`,
    value,
    `Basic ${btoa('kim:pass-9f3a')}`,
    [],
  ]);
  expect(asked[0]).toMatchObject({ summary: 'GET http://api.test/v1, with the secret SHOP', arguments: { headers } });
  expect(await runtime.trace.replay()).toMatchObject({ ok: true });
  await runtime.close();
  expect(JSON.stringify([outcomes, asked]) + readFileSync(join(place.home, 'journal.db'), 'latin1')).not.toMatch(
    /[_=-]9f3a/,
  );
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['deflate', deflateRawSync],
  ['BR', brotliCompressSync],
  ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
  ['none', Buffer.from],
])('a body packed as %s gives the same text, and its HEAD succeeds', async (encoding, pack) => {
  const { send } = await open(answering(200, { 'content-encoding': encoding }, pack('똠방각하 '.repeat(2000))));
  expect((await send()).text.split('\n\n')[1]).toBe('똠방각하 '.repeat(2000));
  expect(await send({ method: 'HEAD' })).toMatchObject(succeeded);
});

test('a packed body that breaks off is a failure, not a shorter text', async () => {
  const { send } = await open(
    answering(200, { 'content-encoding': 'gzip' }, gzipSync('abc'.repeat(999)).subarray(0, 25)),
  );
  expect(await send()).toMatchObject(failed('bad_reply'));
});

test.each([[[]], [[createGzip]]])(
  'an endless body or a bomb is cut at the limit, and its connection closed (%#)',
  async (packers) => {
    let sending;
    function reply(_, response) {
      response.writeHead(200, packers.length > 0 ? { 'content-encoding': 'gzip' } : {});
      sending = pipeline(Readable.from(forever('a'.repeat(65_536))), ...packers.map((make) => make()), response).catch(
        ({ code }) => code,
      );
    }
    const { send } = await open(reply, { settings: { max_response_size: 1000 } });
    const { text, data } = await send();
    expect([text.split('\n\n')[1], data.truncated]).toEqual([
      expect.stringMatching(/^a{1000}…\n\[Cut after 1000 bytes/),
      true,
    ]);
    expect(await sending).toBe('ERR_STREAM_PREMATURE_CLOSE');
  },
);

test('a body that stalls times out and is hung up on, while another call goes on', async () => {
  let closed = false;
  function reply({ url }, response) {
    if (url === '/quick') return response.end('ok');
    response.on('close', () => {
      closed = true;
    });
    response.write('ten bytes.');
  }
  const { send, request } = await open(reply, { settings: { timeout_secs: 0.3 } });
  expect(await Promise.all([send(), request('http://api.test/quick')])).toMatchObject([
    { status: 'timed_out' },
    succeeded,
  ]);
  await expect.poll(() => closed).toBe(true);
});

test('a binary body is described, not shown', async () => {
  const { send } = await open(answering(200, { 'content-type': 'application/octet-stream' }, Buffer.alloc(300)));
  expect((await send()).text).toContain('[300 bytes of binary data]');
});
