import { readdirSync, readlinkSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { openCli } from '../support/cli.js';
import { serve } from '../support/web.js';
import { failed, openBrowser } from './open-browser.js';
import { chromiumsOf } from './processes.js';

/** Such as a daemon that was started there. */
const workingIn = (home) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(home);
    } catch {
      return false;
    }
  });

/** What a back end that drives another program could lose on the way. */
export function keepsItsPromises(backendFor) {
  const start = async (pages, options) => openBrowser(pages, { backend: await backendFor(), ...options });

  test("a site that asks for a password is not given the proxy's", async () => {
    const given = [];
    const { act } = await start({
      '/': ({ headers }, response) => {
        given.push(headers.authorization);
        response.writeHead(401, { 'www-authenticate': 'Basic realm="Shop"' }).end('Who?');
      },
    });
    await act('open', { url: 'http://shop.test/' });
    expect(new Set(given)).toEqual(new Set([undefined]));
  });

  test('cookies and localStorage come back after a close, and the history does not', async () => {
    const { ok, act, open } = await start({
      '/in': (_, response) =>
        response
          .writeHead(200, { 'set-cookie': 'id=1; HttpOnly', 'content-type': 'text/html' })
          .end('<script>localStorage.name = "Kim"</script>'),
      '/': ({ headers }, response) =>
        response
          .setHeader('content-type', 'text/html')
          .end(`<p>${headers.cookie} <script>document.write(localStorage.name)</script>`),
    });
    await open('/in');
    await ok('close');
    await open();
    expect(await ok('get_text', { selector: 'p' })).toBe('id=1 Kim');
    expect(await act('back')).toMatchObject(failed('no_history'));
    expect(await ok('get_url')).toBe('http://shop.test/');
  });

  test('text that looks like an option or a command stays text', async () => {
    const { ok, open } = await start('<textarea></textarea>');
    await open();
    for (const value of ['--help', '-x  "$(id)"\n; `id` \uE007']) {
      await ok('fill', { selector: 'textarea', value });
      expect(await ok('get_text', { selector: 'textarea' })).toBe(value);
    }
    await ok('press', { key: 'Control+a' });
    await ok('type', { selector: 'textarea', text: '--json +A!.' });
    expect(await ok('get_text', { selector: 'textarea' })).toBe('--json +A!.');
  });

  test('a new tab that goes to an unlisted host is reported as blocked', async () => {
    const other = await serve();
    const { ok, open } = await start('<a href=http://other.test/ target=_blank>Away</a>', {
      hosts: { 'other.test': other },
    });
    await open();
    expect(await ok('click', { selector: 'a' })).toMatch(/[Bb]locked.*other\.test/);
    expect(other.seen.connections).toBe(0);
  });

  test('a killed Chromium fails one call, and the next open works', async () => {
    const { act, ok, open, place } = await start('Fine');
    await open();
    for (const { pid } of chromiumsOf(place.home).filter(({ type }) => !type)) process.kill(pid, 'SIGKILL');
    expect(await act('wait', { text: 'Never' })).toMatchObject(failed('browser_gone'));
    await open();
    expect(await ok('snapshot')).toContain('Fine');
  });

  test('nothing of the browser outlives a SIGKILL', async () => {
    const never = await serve(() => {});
    const browser = { enabled: true, allowed_private_hosts: [never.host], ...(await backendFor()) };
    const { start, home } = openCli({ config: stringify({ browser }) });
    const { child } = start([
      'call',
      'browser',
      JSON.stringify({ action: 'open', url: never.url }),
      '--autonomy',
      'full',
    ]);
    const running = () => [...chromiumsOf(home), ...workingIn(home)];
    await expect.poll(() => never.seen.requests, { timeout: 15_000 }).not.toEqual([]);
    expect(running()).not.toEqual([]);
    child.kill('SIGKILL');
    await expect.poll(running, { timeout: 10_000 }).toEqual([]);
  });
}
