import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/web.js';
import { keepsItsPromises } from './back-end-promises.js';
import { behavesLikeABrowser } from './behaviour.js';
import { startChromedriver } from './chromedriver.js';
import { isFenced } from './fence.js';
import { failed, openBrowser } from './open-browser.js';
import { chromiumsOf } from './processes.js';

let chromedriver;
beforeAll(async () => {
  chromedriver = await startChromedriver();
});
afterAll(() => chromedriver.stop());

const backendFor = () => ({ backend: 'native', native_webdriver_url: chromedriver.url });

behavesLikeABrowser(backendFor);
isFenced(backendFor);
keepsItsPromises(backendFor);

test('an endpoint that is down is a failure that says how to start one', async () => {
  const down = await serve();
  down.server.close();
  const { act } = await openBrowser('', { backend: { backend: 'native', native_webdriver_url: down.url } });
  expect(await act('open', { url: 'http://shop.test/' })).toMatchObject(
    failed('browser_unavailable', `chromedriver --port=${new URL(down.url).port}`),
  );
});

test('an endpoint that is named as another machine is refused', async () => {
  const backend = { backend: 'native', native_webdriver_url: 'http://grid.invalid:4444' };
  const { act } = await openBrowser('', { backend });
  expect(await act('open', { url: 'http://shop.test/' })).toMatchObject(
    failed('browser_unavailable', 'must be on this machine'),
  );
});

test('resource_domains is refused, since a new tab could go there', async () => {
  const { act } = await openBrowser('', { backend: backendFor(), settings: { resource_domains: ['cdn.test'] } });
  expect(await act('open', { url: 'http://shop.test/' })).toMatchObject(failed('unsupported', 'resource_domains'));
});

test('a login carries over from puppeteer and back', async () => {
  const count = ({ headers: { cookie = 'n=' } }, response) =>
    response.setHeader('set-cookie', `${cookie}x`).end(cookie);
  const { ok } = await openBrowser({ '/': count }, { backend: backendFor() });
  for (const backend of ['puppeteer', 'native', 'puppeteer']) await ok('open', { url: 'http://shop.test/', backend });
  expect(await ok('get_text', { selector: 'body' })).toBe('n=xx');
});

test('a download without end is stopped, and the next open works', async () => {
  const stopped = new AbortController();
  function endless(_, response) {
    response.setHeader('content-disposition', 'attachment').on('close', () => stopped.abort());
    const more = () => response.write(Buffer.alloc(2 ** 20));
    response.on('drain', more);
    more();
  }
  const { act, open } = await openBrowser(
    { '/': '<a href=/file>Get</a>', '/file': endless },
    { backend: backendFor() },
  );
  await open();
  await act('click', { selector: 'a' });
  await expect.poll(() => stopped.signal.aborted, { timeout: 20_000 }).toBe(true);
  await open();
});

test('the crash of every renderer fails one call, and the next open works', async () => {
  const { act, ok, open, place } = await openBrowser('Fine', { backend: backendFor() });
  await open();
  for (const { pid } of chromiumsOf(place.home).filter(({ type }) => type === 'renderer')) process.kill(pid, 'SIGKILL');
  expect(await act('snapshot')).toMatchObject({ status: 'failed' });
  await open();
  expect(await ok('snapshot')).toContain('Fine');
}, 60_000);
