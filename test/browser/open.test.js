import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { placeWithUser, setEnv } from '../shell/open-shell.js';
import { openRuntime, textOf } from '../support/open-runtime.js';
import { internet } from '../support/web.js';

const name = process.platform === 'darwin' ? 'open' : 'xdg-open';
const record = `printf '%s\\n' "$@" > "$HOME/opened"`;
const browser = { enabled: true, allowed_domains: ['example.com'] };

/** A runtime whose system opener is `script`. The workspace has one too, earlier on PATH. */
async function openDesktop({ script = `#!/bin/sh\n${record}`, settings = browser, autonomy = 'full' } = {}) {
  const place = placeWithUser({ [`bin/${name}`]: '#!/bin/sh\nexit 9' }, script ? { [`bin/${name}`]: script } : {});
  chmodSync(join(place.workspace, 'bin', name), 0o755);
  setEnv({ PATH: `${place.workspace}/bin:${place.user}/bin` });
  const network = internet({ 'example.com': {}, 'intranet.example.com': { address: '127.0.0.1' } });
  const opened = await openRuntime({ place, autonomy, network, config: { browser: settings } });
  const file = join(place.user, 'opened');
  return {
    ...opened,
    open: (url) => opened.session.call('browser_open', { url }),
    shown: () => (existsSync(file) ? readFileSync(file, 'utf8') : undefined),
  };
}

test('once a person approves, the opener gets the normalised URL as its one argument', async () => {
  const { open, shown, approvals } = await openDesktop({ autonomy: 'supervised' });
  const url = 'https://example.com/a%20b?q=$(id);x&y';
  const outcome = open(' HTTPS://Example.COM:443/x/../a b?q=$(id);x&y');
  const request = await approvals.next();
  expect(JSON.stringify(request)).toContain(url);
  expect(shown()).toBeUndefined();

  await request.approve();
  expect(await outcome).toMatchObject({ status: 'succeeded', data: { url } });
  expect(shown()).toBe(`${url}\n`);
});

test.each([
  ['http://example.com/', 'invalid_input', 'https://'],
  ['file:///notes.txt', 'invalid_input', 'https://'],
  ['--help', 'invalid_input', 'https://'],
  ['https://ada:letmein99@example.com/', 'invalid_input', 'password'],
  ['https://example.org/', 'host_refused', '[browser] allowed_domains'],
  ['https://localhost/', 'host_refused', 'private host'],
  ['https://intranet.example.com/', 'host_refused', 'private address'],
  ['https://missing.example.com/', 'dns_failed', 'could not be found'],
])('%s is not opened, whichever private hosts are admitted', async (url, code, reason) => {
  const settings = { ...browser, allowed_private_hosts: ['localhost', 'intranet.example.com'] };
  const { open, shown } = await openDesktop({ settings });
  const outcome = await open(url);
  expect(outcome.error.code).toBe(code);
  expect(textOf(outcome)).toContain(reason);
  expect(shown()).toBeUndefined();
});

test('it is off by default, and when on opens no host until one is listed', async () => {
  expect((await (await openDesktop({ settings: {} })).open('https://example.com/')).status).not.toBe('succeeded');
  expect((await (await openDesktop({ settings: { enabled: true } })).open('https://example.com/')).status).toBe(
    'denied',
  );
});

test('the opener looks for browsers outside the workspace only', async () => {
  const { open, shown, place } = await openDesktop({ script: '#!/bin/sh\necho "$PATH $PWD" > "$HOME/opened"' });
  await open('https://example.com/');
  expect(shown()).not.toContain(place.workspace);
});

test('an opener that becomes the browser does not hold the call, and outlives the runtime', async () => {
  const { open, shown, runtime } = await openDesktop({ script: '#!/bin/sh\necho $$ > "$HOME/opened"; exec sleep 600' });
  expect((await open('https://example.com/')).status).toBe('succeeded');
  const pid = Number(shown());
  onTestFinished(() => process.kill(pid));
  await runtime.close();
  expect(process.kill(pid, 0)).toBe(true);
});

test('an opener that fails is an error that says what to do', async () => {
  const { open } = await openDesktop({ script: '#!/bin/sh\nexit 3' });
  expect(textOf(await open('https://example.com/'))).toMatch(/ended with exit code 3.*Give the user the URL/);
});

test.skipIf(existsSync(`/usr/bin/${name}`))('a missing opener is named', async () => {
  const { open } = await openDesktop({ script: '' });
  expect(textOf(await open('https://example.com/'))).toContain(`${name} is not installed`);
});
