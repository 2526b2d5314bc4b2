import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCli } from '../support/cli.js';
import { browserOf, failed, openBrowser, refOf } from './open-browser.js';
import { chromiumsOf } from './processes.js';

const noneLeft = (home) => expect.poll(() => chromiumsOf(home), { timeout: 10_000 }).toEqual([]);

test.each([
  ['a crashed tab', 'renderer', 'page_crashed'],
  ['a killed Chromium', undefined, 'browser_gone'],
])('%s fails one call, the next open works, and no ref comes back', async (_, type, code) => {
  const { open, ok, act, place } = await openBrowser('<button>Go</button>');
  await open();
  const before = refOf(await ok('snapshot'), 'Go');
  const waiting = act('wait', { text: 'Never' });
  for (const { pid } of chromiumsOf(place.home).filter((each) => each.type === type)) process.kill(pid, 'SIGKILL');
  expect(await waiting).toMatchObject(failed(code));
  await open();
  expect(refOf(await ok('snapshot'), 'Go')).not.toBe(before);
});

test('a page that hangs as it loads, again and again, holds up neither the next open nor another session', async () => {
  const pages = { '/': 'Fine', '/spin': '<script>setInterval(() => { for (;;); }); for (;;);</script>' };
  const { open, ok, act, runtime } = await openBrowser(pages);
  const other = browserOf(runtime.session());
  await other.open();
  const hanging = act('open', { url: 'http://shop.test/spin' });
  expect(await other.ok('snapshot')).toContain('Fine');
  expect(await hanging).toMatchObject(failed('page_hung'));
  await open();
  expect(await ok('snapshot')).toContain('Fine');
});

function listOf(length) {
  const item = (_, index) => `<li><button onclick="document.title = ${index}">Item ${index}</button>`;
  return `<ul style="content-visibility:auto">${Array.from({ length }, item).join('')}</ul>`;
}

test('a page with more controls than a snapshot holds says so, and its last one can still be clicked', async () => {
  const { open, ok } = await openBrowser(listOf(5100));
  await open();
  expect(await ok('snapshot')).toContain('The page goes on');
  await ok('click', { selector: 'li:last-child button' });
  expect(await ok('get_title')).toBe('5099');
}, 90_000);

test('a page of 100,000 elements gives a bounded answer or counts as hung, and the next open works', async () => {
  const { open, ok, act } = await openBrowser({ '/': 'Fine', '/huge': listOf(50_000) });
  // Which of the two depends on how fast the machine lays it out.
  for (const outcome of [await act('open', { url: 'http://shop.test/huge' }), await act('snapshot')]) {
    if (outcome.status !== 'succeeded') expect(outcome).toMatchObject(failed('page_hung'));
    expect(outcome.text.length).toBeLessThanOrEqual(50_000);
  }
  await open();
  expect(await ok('snapshot')).toContain('Fine');
}, 90_000);

test('an idle browser is closed, and comes back with its page and its login', async () => {
  const page = `<script>document.write('Visit ' + (localStorage.visits = Number(localStorage.visits ?? 0) + 1) + ' ' + document.cookie); document.cookie = 'id=7'</script>`;
  const { open, ok, place } = await openBrowser(page, { settings: { idle_secs: 0.2 } });
  await open();
  await noneLeft(place.home);
  expect(await ok('snapshot')).toMatch(/Visit 2 id=7\n.*closed while idle/);
});

test('cancelling stops a load, and halt, close and the end of the runtime each end the browser', async () => {
  const caller = new AbortController();
  const { open, ok, act, place, runtime } = await openBrowser({ '/': 'Fine', '/never': () => caller.abort() });
  expect(await act('open', { url: 'http://shop.test/never' }, { signal: caller.signal })).toMatchObject({
    status: 'cancelled',
  });
  for (const end of [() => runtime.halt().then(runtime.resume), () => ok('close'), runtime.close]) {
    await open();
    expect(chromiumsOf(place.home)).not.toEqual([]);
    await end();
    await noneLeft(place.home);
  }
  expect(readdirSync(join(place.home, 'browser'))).toEqual([]);
});

test('a Chromium that is missing or does not start says so', async () => {
  for (const native_chrome_path of ['/nowhere/chrome', '/bin/false']) {
    const { act } = await openBrowser('', { settings: { native_chrome_path } });
    expect(await act('open', { url: 'http://shop.test/' })).toMatchObject(failed('browser_unavailable'));
  }
});

test('doctor names the browser that it finds, or what is missing', async () => {
  const check = async (settings) => {
    const { value } = await openCli({ config: `[browser]\nenabled = true\n${settings}` }).json('doctor');
    return (value.checks ?? value).find(({ name }) => name === 'browser');
  };
  expect(await check('allowed_domains = ["*"]')).toMatchObject({
    status: 'ok',
    detail: expect.stringMatching(/^puppeteer: \//),
  });
  expect(await check('')).toMatchObject({ status: 'warning', detail: expect.stringContaining('allowed_domains') });
  expect(await check('native_chrome_path = "/nowhere"')).toMatchObject({ status: 'problem' });
});
