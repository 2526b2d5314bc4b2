import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findTextBrowser } from '../../sandbox/pages/text-browsers.ts';
import { eventually, openCli } from '../support/cli.js';
import { scratch } from '../support/folders.js';
import { serve } from '../support/web.js';
import { article, openSite, redirect, reply } from '../web-fetch/site.js';

const open = (routes, settings) => openSite(routes, { tool: 'text_browser', settings });

describe.each(['lynx', 'links', 'w3m'])('with %s', (browser) => {
  const settings = { preferred_browser: browser };

  test('a page is laid out, with absolute links', async () => {
    const page = `${article}<table><tr><td>Barn<td>33 cm</table><p>1 &lt; 2 &amp; 3<script>hidden()</script>`;
    const { get } = await open({ '/': redirect('/birds/owls'), '/birds/owls': page }, settings);
    const { text, data } = await get();
    expect(data).toMatchObject({ browser, truncated: false });
    expect(text).toMatch(/^Title: Owls\nURL: http:\/\/owls.example.com\/birds\/owls\n.*^# All about owls/ms);
    expect(text).toMatch(/See \[2\]barn owls.*Barn +33 cm.*1 < 2 & 3\n\nLinks:/s);
    expect(text).toContain('[2] http://owls.example.com/birds/barn');
  });

  test('a page in another charset gives the exact text', async () => {
    const page = iconv.encode('<meta charset="euc-kr"><p>똠방각하', 'cp949');
    const { get } = await open({ '/': reply(page) }, settings);
    expect((await get()).text).toContain('똠방각하');
  });

  test('text inside 10,000 nested divs is returned', async () => {
    const { get } = await open({ '/': `${'<div>'.repeat(10_000)}deep down` }, settings);
    expect((await get()).text).toContain('deep down');
  });

  test('nothing is fetched or read on behalf of a page', async () => {
    const other = await serve();
    const file = join(scratch(), 'private.html');
    writeFileSync(file, 'for our eyes only');
    const tags = (url) => `<meta http-equiv="refresh" content="0;url=${url}"><link rel="stylesheet" href="${url}">
      <frameset><frame src="${url}"></frameset><iframe src="${url}"></iframe><img src="${url}">
      <object data="${url}"></object><!--#include file="${url}" -->&lt;frame src="${url}"&gt;`;
    const { get } = await open({ '/web': tags(other.url), '/file': tags(`file://${file}`) }, settings);
    expect((await get('/web')).text).toContain(`[1] ${other.url}/`);
    expect(await get('/file')).toMatchObject({ status: 'succeeded', text: expect.not.stringContaining('our eyes') });
    expect(other.seen.connections).toBe(0);
  });
});

test('a redirect to a host that is not admitted is denied, and that host sees nothing', async () => {
  const other = await serve();
  const { get } = await open({ '/': redirect(other.url) });
  expect(await get()).toMatchObject({ status: 'denied', text: expect.stringContaining('[text_browser]') });
  expect(other.seen.connections).toBe(0);
});

test('each frame of a page is a link', async () => {
  const { get } = await open({ '/': '<frameset><frame src="menu"><frame src="main"></frameset>' });
  expect((await get()).text).toMatch(/\[1\]\(frame\).*\[2\]\(frame\).*\/menu.*\/main/s);
});

test('text passes as it is, and an HTTP error fails with its page', async () => {
  const { get } = await open({ '/': reply('a <b>', 'text/plain'), '/no': reply('<p>Gone', 'text/html', 410) });
  expect((await get()).text).toMatch(/\n\na <b>$/);
  expect(await get('/no')).toMatchObject({ code: 'http_error', text: expect.stringMatching(/410.*Gone$/s) });
});

/** Puts a script named lynx first on PATH. */
function fakeLynx(script, folder = scratch()) {
  writeFileSync(join(folder, 'lynx'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  onTestFinished(() => vi.unstubAllEnvs());
}

test('a program in the workspace is never run', async () => {
  const { get, place } = await open({ '/': article });
  fakeLynx('echo planted', place.workspace);
  expect((await get()).text).toContain('All about owls');
});

test('a program that hangs is killed with the call, and its folder is removed', async () => {
  const note = join(scratch(), 'note');
  fakeLynx(`trap '' TERM; echo "$$ $HOME" > ${note}; exec /bin/sleep 60`);
  const { get } = await open({ '/': article });
  const stop = new AbortController();
  const outcome = get('/', {}, { signal: stop.signal });
  const [pid, home] = (await eventually(() => existsSync(note) && readFileSync(note, 'utf8').trim())).split(' ');
  stop.abort();
  expect((await outcome).status).toBe('cancelled');
  await eventually(() => !existsSync(home));
  expect(() => process.kill(Number(pid), 0)).toThrow();
});

test.each([
  ['exec /usr/bin/yes', { status: 'succeeded', data: { truncated: true } }],
  ['exit 3', { code: 'browser_failed' }],
])('a program that does `%s` ends the call clearly', async (script, expected) => {
  fakeLynx(script);
  const { get } = await open({ '/': article });
  expect(await get()).toMatchObject(expected);
});

test('without any of the programs, the failure says what to install', () => {
  expect(() => findTextBrowser(['/usr', '/bin', ...process.env.PATH.split(':')])).toThrow(/Install lynx, links or w3m/);
});

test('doctor names the program when the tool is on', async () => {
  const cli = openCli({ config: '[text_browser]\nenabled = true\npreferred_browser = "w3m"\n' });
  expect((await cli.run(['doctor'])).stdout).toMatch(/text browser.*w3m/);
});
