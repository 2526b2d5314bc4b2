import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/web.js';
import { browserOf, failed, openBrowser, site } from './open-browser.js';

const refused = (words) => ({
  status: 'denied',
  error: { code: 'host_refused', message: expect.stringContaining(words) },
});

/** Each way by which a page can reach `host`. `/done` is asked for when all have been tried. */
const waysOut = (host, udpPort) => `
  <link rel=dns-prefetch href=//${host}><link rel=preconnect href=http://${host}><link rel=prefetch href=http://${host}/prefetch>
  <link rel=preload as=script href=http://${host}/preload><link rel=stylesheet href=http://${host}/css><link rel=icon href=http://${host}/icon>
  <script type=speculationrules>{"prefetch":[{"urls":["http://${host}/a"]}],"prerender":[{"urls":["http://${host}/b"]}]}</script>
  <style>@import "http://${host}/import"; @font-face { font-family: f; src: url(http://${host}/font) } body { font-family: f; background: url(http://${host}/bg) }</style>
  <img src=http://${host}/img><img src=https://${host}/img><img src=/bounce?to=${host}><script src=http://${host}/js></script>
  <iframe src=http://${host}/frame></iframe><iframe name=sink></iframe><object data=http://${host}/object></object><video src=http://${host}/video autoplay></video>
  <form action=http://${host}/form method=post target=sink></form><a id=ping href=#x ping=http://${host}/ping>Ping</a>
  <button onclick="open('http://${host}/popup'); ping.click()">Pop</button>
  <script>
    const url = 'http://${host}/';
    const failing = (thing) => new Promise((resolve) => { thing.onerror = thing.onloadend = resolve; setTimeout(resolve, 1500) });
    const inWorker = (Kind) => new Kind(URL.createObjectURL(new Blob(['fetch("' + url + '"); new WebSocket("ws://${host}")'])));
    async function rtc() {
      const servers = ['stun:127.0.0.1:${udpPort}', 'turn:127.0.0.1:${udpPort}', 'turn:${host}?transport=tcp'];
      const peer = new RTCPeerConnection({ iceServers: [{ urls: servers, username: 'a', credential: 'b' }] });
      peer.createDataChannel('x');
      await peer.setLocalDescription();
      await failing(peer);
    }
    const tries = [
      () => fetch(url, { mode: 'no-cors' }), () => import(url + 'module'), () => navigator.sendBeacon(url), () => document.forms[0].submit(),
      () => failing(new WebSocket('ws://${host}')), () => failing(new EventSource(url)), () => inWorker(Worker), () => inWorker(SharedWorker),
      () => { const request = new XMLHttpRequest(); request.open('GET', url); request.send(); return failing(request) },
      () => navigator.serviceWorker.register('/worker.js?${host}'), () => new WebTransport('https://127.0.0.1:${udpPort}').ready, rtc,
    ];
    Promise.allSettled(tries.map(async (attempt) => attempt())).then(() => document.body.append('All tried'));
  </script>`;

/** What keeps every back end within its lists, and alive. */
export function isFenced(backendFor) {
  const start = async (pages, options) => openBrowser(pages, { backend: await backendFor(), ...options });
  const bounce = ({ url }, response) => response.writeHead(302, { location: `http://${url.split('to=')[1]}/` }).end();

  test('a page that tries every way out reaches an unlisted server by none', async () => {
    const inside = await serve();
    const udp = createSocket('udp4').bind(0, '127.0.0.1');
    const datagrams = [];
    udp.on('message', (message) => datagrams.push(message));
    onTestFinished(() => udp.close());
    await once(udp, 'listening');
    const script = (_, response) =>
      response.setHeader('content-type', 'text/javascript').end(`fetch('http://${inside.host}/')`);
    // On loopback the page is a secure context, and the browser's own rules let it reach its neighbour.
    const page = await site({ '/': waysOut(inside.host, udp.address().port), '/bounce': bounce, '/worker.js': script });
    const { ok } = await start({}, { settings: { allowed_private_hosts: [page.host] } });

    const texts = [
      await ok('open', { url: page.url }),
      await ok('wait', { text: 'All tried' }),
      await ok('click', { selector: 'button' }),
    ];
    expect(texts.join('\n')).toMatch(new RegExp(`[Bb]locked.*${inside.host}`));
    expect(page.seen.requests.map(({ url }) => url)).toContain(`/worker.js?${inside.host}`);
    expect([inside.seen.connections, datagrams]).toEqual([0, []]);
  });

  test('an unlisted host is refused when it is opened, redirected to or linked, and its name is never looked up', async () => {
    const other = await serve();
    const pages = { '/': '<a href=http://other.test/>Away</a>', '/bounce': bounce };
    const { act, ok, open, network, runtime } = await start(pages, { hosts: { 'other.test': other } });
    expect(await act('open', { url: 'http://other.test/' })).toMatchObject(refused('[browser] allowed_domains'));
    const bounced = await act('open', { url: 'http://shop.test/bounce?to=other.test' });
    expect(bounced).toMatchObject(refused('other.test'));
    await open();
    expect(await ok('click', { selector: 'a' })).toMatch(/[Bb]locked.*other\.test/);
    for (const url of ['file:///etc/hosts', 'chrome://version', 'javascript:1'])
      expect(await act('open', { url })).toMatchObject(failed('invalid_input'));

    expect([other.seen.connections, new Set(network.lookUps)]).toEqual([0, new Set(['shop.test'])]);
    expect((await runtime.trace.show(bounced.id)).connections).toContainEqual({
      host: 'other.test',
      port: 80,
      refused: expect.any(String),
    });
  });

  test('with every host allowed, the browser asks for none of its own accord', async () => {
    const form = '<form method=post><input name=email><input type=password name=password><button>Go</button></form>';
    const { ok, open, network } = await start(form, { settings: { allowed_domains: ['*'] } });
    await open();
    await ok('fill', { selector: '[name=password]', value: 'correct horse' });
    await ok('click', { selector: 'button' });
    await ok('wait', { ms: 1000 });
    expect(new Set(network.lookUps)).toEqual(new Set(['shop.test']));
  });

  test('each session has cookies of its own', async () => {
    const { open, runtime } = await start({
      '/': (request, response) => response.setHeader('set-cookie', 'id=1').end(`Has ${request.headers.cookie}`),
    });
    const other = browserOf(runtime.session({ autonomy: 'full' }));
    await open();
    await other.open();
    expect(await other.ok('snapshot')).toContain('Has undefined');
    await other.open();
    expect(await other.ok('snapshot')).toContain('Has id=1');
  });

  test('a page that loops for ever fails one call, and the next open works', async () => {
    const { act, ok, open } = await start({ '/': '<button onclick="for (;;);">Spin</button>', '/next': 'Fine' });
    await open();
    expect(await act('click', { selector: 'button' })).toMatchObject(failed('page_hung'));
    await open('/next');
    expect(await ok('snapshot')).toContain('Fine');
  });

  test('a server that is down is a failure, not a page', async () => {
    const down = await serve();
    down.server.close();
    const { act } = await start({}, { hosts: { 'widgets.test': down } });
    for (const scheme of ['http', 'https']) {
      expect(await act('open', { url: `${scheme}://widgets.test/` })).toMatchObject(failed('connection_failed'));
    }
    expect(await act('open', { url: 'http://no.shop.test/' })).toMatchObject(failed('dns_failed'));
  });
}
