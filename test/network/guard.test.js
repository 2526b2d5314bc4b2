import { expect, test } from 'vitest';
import * as z from 'zod';
import { defineTool } from '../../src/index.ts';
import { openRuntime } from '../support/open-runtime.js';
import { certificateFor, serve } from '../support/web.js';
import { failed, openWeb, refused, succeeded } from './open-web.js';

const follow = defineTool({
  name: 'follow',
  description: "A host's own tool, on the guard.",
  input: z.object({ url: z.string(), instead: z.string().optional() }),
  effects: ({ url }) => [{ kind: 'net.request', url, method: 'GET', section: 'http_request' }],
  async run({ url, instead = url }, { net }) {
    const reply = await net.request({ url: instead, headers: { 'x-own': 'yes' }, redirects: 3, maxBytes: 100 });
    return { data: { url: reply.url, private: reply.private } };
  },
});

const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end();

test('the lists judge a name in its one spelling, before it is even looked up', async () => {
  const site = await serve();
  const hosts = { 'xn--vv4b11d.test': site, 'ads.test': site, 'myads.test': site };
  const { request, network } = await openWeb({ hosts, settings: { blocked_domains: ['예시.test', 'Ads.Test'] } });
  for (const host of [
    'xn--vv4b11d.test',
    '예시.test',
    'ads.test.',
    'ADS.test..',
    'cdn.ads.test',
    'myads.test@ads.test',
  ]) {
    expect(await request(`http://${host}/`)).toMatchObject(refused('blocked_domains'));
  }
  expect([site.seen.connections, network.lookUps]).toEqual([0, []]);
  expect(await request('http://myads.test/')).toMatchObject(succeeded);
});

test('a name is refused if any address of it is private or blocked', async () => {
  const site = await serve();
  const hosts = {
    'inside.test': { ...site, address: ['8.8.1.1', '10.0.0.5'] },
    'bad.test': { ...site, address: '8.8.2.2' },
  };
  const { request } = await openWeb({ hosts, settings: { blocked_domains: ['8.8.2.2'] } });
  expect(await request('http://inside.test/')).toMatchObject(
    refused('10.0.0.5', '"inside.test:80"', 'allowed_private_hosts'),
  );
  expect(await request('http://bad.test/')).toMatchObject(refused('8.8.2.2', 'blocked_domains'));
  expect(site.seen.connections).toBe(0);
});

test('the connection goes to the address that was judged, whatever the name resolves to later', async () => {
  const site = await serve();
  const answers = [['127.0.0.1'], ['10.0.0.5']];
  const config = { http_request: { enabled: true, allowed_private_hosts: ['app.test'] } };
  const { session, runtime } = await openRuntime({ config, network: { resolve: async () => answers.shift() } });
  const { id, status } = await session.call('http_request', { url: `http://app.test:${site.port}/` });
  expect([status, answers.length, site.seen.requests[0].headers.host]).toEqual([
    'succeeded',
    1,
    `app.test:${site.port}`,
  ]);
  expect((await runtime.trace.show(id)).connections).toEqual([
    { host: 'app.test', port: site.port, addresses: ['127.0.0.1'] },
  ]);
});

test('a fake-IP range is named in the refusal, and counts as public for names alone once it is set', async () => {
  const hosts = { 'docs.test': { ...(await serve()), address: '198.18.0.9' } };
  expect(await (await openWeb({ hosts })).request('http://docs.test/')).toMatchObject(refused('fake_ip_ranges'));
  const { request } = await openWeb({ hosts, config: { proxy: { fake_ip_ranges: ['198.18.0.0/15'] } } });
  expect(await request('http://docs.test/')).toMatchObject(succeeded);
  expect(await request('http://198.18.0.9/')).toMatchObject(refused('private'));
});

test('each hop of a redirect is judged and recorded, and another origin gets none of the headers', async () => {
  const [last, inner] = [await serve(), await serve()];
  const first = await serve(({ url }, response) => redirectTo(decodeURIComponent(url.slice(1)))(url, response));
  const rules = [
    { host: 'denied.test', decision: 'deny' },
    { host: 'asked.test', decision: 'ask' },
  ];
  const hosts = { 'a.test': first, 'b.test': last, 'denied.test': inner, 'asked.test': inner };
  const { call, runtime } = await openWeb({ hosts, tools: [follow], config: { rules } });
  const via = (location) => call('follow', { url: `http://a.test/${encodeURIComponent(location)}` });

  expect((await via('http://b.test/x#part')).data).toEqual({ url: 'http://b.test/x', private: false });
  expect([first, last].map(({ seen }) => seen.requests[0].headers['x-own'])).toEqual(['yes', undefined]);
  for (const location of ['http://denied.test/', 'http://asked.test/', 'file:///etc/hosts', 'http://[bad']) {
    expect(await via(location)).toMatchObject(refused());
  }
  const { connections } = await runtime.trace.show((await via(inner.url)).id);
  expect(connections).toMatchObject([
    { host: 'a.test' },
    { host: '127.0.0.1', refused: expect.stringContaining('private') },
  ]);
  expect(inner.seen.connections).toBe(0);
  expect(await runtime.trace.replay()).toMatchObject({ ok: true });
});

test('a redirect loop ends, and a tool cannot request what it did not declare', async () => {
  const [loop, other] = [await serve(redirectTo('/')), await serve()];
  const { call } = await openWeb({ hosts: { 'a.test': loop, 'b.test': other }, tools: [follow] });
  expect(await call('follow', { url: 'http://a.test/' })).toMatchObject(failed('too_many_redirects'));
  expect(await call('follow', { url: 'http://a.test/', instead: 'http://b.test/' })).toMatchObject(
    failed('undeclared_effect'),
  );
  expect([loop.seen.requests.length, other.seen.connections]).toEqual([4, 0]);
});

test('each way that a connection fails has its own code', async () => {
  const closed = await serve();
  closed.server.close();
  const hosts = {
    'closed.test': closed,
    'forged.test': await serve('hello', { tls: certificateFor('forged.test') }),
    'babble.test': await serve((_, response) => response.socket.end('SSH-2.0\r\n')),
    'short.test': await serve((_, response) => response.socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf')),
  };
  const { request } = await openWeb({ hosts });
  expect(await request('http://nowhere.test/')).toMatchObject(failed('dns_failed'));
  expect(await request('http://closed.test/')).toMatchObject(failed('connection_failed'));
  expect(await request('https://forged.test/')).toMatchObject(failed('tls_failed'));
  expect(await request('http://babble.test/')).toMatchObject(failed('bad_reply'));
  expect((await request('http://short.test/', { method: 'POST' })).text).toContain('may have arrived');
});
