import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/web.js';
import { keepsItsPromises } from './back-end-promises.js';
import { behavesLikeABrowser } from './behaviour.js';
import { startChromedriver } from './chromedriver.js';
import { isFenced } from './fence.js';
import { failed, openBrowser } from './open-browser.js';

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
