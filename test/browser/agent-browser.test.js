import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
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
