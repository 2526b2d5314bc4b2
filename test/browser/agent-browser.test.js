import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { openCli } from '../support/cli.js';
import { project } from '../support/folders.js';
import { serve } from '../support/web.js';
import { keepsItsPromises } from './back-end-promises.js';
import { behavesLikeABrowser } from './behaviour.js';
import { isFenced } from './fence.js';
import { openBrowser } from './open-browser.js';

process.env.PATH = `${fileURLToPath(new URL('../../node_modules/.bin', import.meta.url))}:${process.env.PATH}`;

const backendFor = () => ({ backend: 'agent_browser' });
const start = (pages, options) => openBrowser(pages, { backend: backendFor(), ...options });

behavesLikeABrowser(backendFor);
isFenced(backendFor);
keepsItsPromises(backendFor);

test('a host for resources serves a script, but is gone to by no link, redirect or pop-up', async () => {
  const cdn = await serve((_, response) => response.end('document.title = "Loaded"'));
  const pages = {
    '/': `<script src=http://cdn.test/script></script><a id=link href=http://cdn.test/link>A</a><a id=hop href=/hop>B</a>
        <a id=tab href=http://cdn.test/tab target=_blank>C</a><button id=pop onclick="window.open('http://cdn.test/pop')">D</button>`,
    '/hop': (_, response) => response.writeHead(302, { location: 'http://cdn.test/hop' }).end(),
  };
  const { ok, open } = await start(pages, {
    hosts: { 'cdn.test': cdn },
    settings: { resource_domains: ['cdn.test'] },
  });
  await open();
  for (const selector of ['#link', '#hop', '#tab', '#pop']) {
    expect(await ok('click', { selector }), selector).toMatch(/navigation was blocked.*cdn\.test/);
    await ok('tabs', { value: 1 });
    expect(await ok('get_title')).toBe('Loaded');
  }
  expect(cdn.seen.requests.map(({ url }) => url)).toEqual(['/script']);
});

test('a frame within a frame of another site answers on every load', async () => {
  const { ok, open } = await start({
    '/': '<iframe src="http://widgets.test/outer"></iframe>',
    '/outer': '<iframe src="http://shop.test/inner"></iframe>',
    '/inner': '<button>Pay</button>',
  });
  for (let load = 1; load <= 25; load++) {
    await open();
    expect(await ok('snapshot'), `load ${load}`).toContain('button "Pay"');
  }
}, 90_000);

test("neither the workspace's nor the user's agent-browser settings are read, and nothing is left beside them", async () => {
  const page = await serve();
  const settings = JSON.stringify({ cdp: page.url, engine: 'none' });
  const user = project({ '.agent-browser/config.json': settings }).workspace;
  const { run } = openCli({
    files: { 'agent-browser.json': settings },
    config: `[browser]\nenabled = true\nbackend = "agent_browser"\nallowed_private_hosts = ["${page.host}"]`,
  });
  const input = JSON.stringify({ action: 'open', url: page.url });
  const env = { HOME: user, AGENT_BROWSER_ENGINE: 'none' };
  expect(await run(['call', 'browser', input, '--autonomy', 'full'], { env })).toMatchObject({ code: 0 });
  expect(readdirSync(`${user}/.agent-browser`)).toEqual(['config.json']);
});
