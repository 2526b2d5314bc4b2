import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { openCli } from '../support/cli.js';
import { connect } from '../support/mcp-client.js';
import { serve } from '../support/web.js';
import { refOf } from './open-browser.js';
import { chromiumsOf } from './processes.js';

async function servePortal() {
  const entryPoints = [fileURLToPath(new URL('portal.jsx', import.meta.url))];
  const [script] = buildSync({ entryPoints, bundle: true, write: false, jsx: 'automatic', minify: true }).outputFiles;
  const claims = [];
  const portal = await serve(({ url, headers, body }, response) => {
    const json = (value) => response.end(JSON.stringify(value));
    const hasCookie = headers.cookie === 'sid=cookie-9f3a';
    if (url === '/app.js') return response.end(script.text);
    if (url === '/api/me')
      return json(
        hasCookie && headers['x-token'] === 'token-9f3a'
          ? { user: 'kim', form: `http://localhost:${portal.port}/claim` }
          : {},
      );
    if (url === '/api/claim') return json({ number: claims.push(body) });
    if (url === '/api/receipt' && hasCookie)
      return response.setHeader('content-disposition', 'attachment; filename=receipt.txt').end(claims.join());
    if (url === '/api/sign-in' && body === '{"user":"kim","password":"horse-9f3a"}') {
      response.setHeader('set-cookie', 'sid=cookie-9f3a; Path=/; HttpOnly');
      return json({ token: 'token-9f3a' });
    }
    return response.setHeader('content-type', 'text/html').end('<div id=root></div><script src=/app.js></script>');
  });
  return portal;
}

test('from snapshots alone an MCP client signs in, files a claim, and is still signed in after each restart', async () => {
  const portal = await servePortal();
  const hosts = JSON.stringify([portal.host, `localhost:${portal.port}`]);
  const config = `[browser]\nenabled = true\nsession_name = "work"\nallowed_private_hosts = ${hosts}`;
  const cli = openCli({ config, files: { 'bill.txt': 'Taxi, 12 euros' } });
  const asked = [];

  async function start() {
    const server = await connect(cli, {
      onForm: ({ message }) => asked.push(message) && { action: 'accept', content: {} },
    });
    async function browser(action, input) {
      const { status, text } = await server.call('browser', { action, ...input });
      expect(status, text).toBe('succeeded');
      return text;
    }
    await browser('open', { url: portal.url });
    const on = async (text, action, input) =>
      browser(action, { selector: refOf(await browser('snapshot'), text), ...input });
    return { ...server, on, snapshot: () => browser('snapshot') };
  }
  const noBrowser = () => expect.poll(() => chromiumsOf(cli.home), { timeout: 10_000 }).toEqual([]);

  const first = await start();
  await first.on('User', 'fill', { value: 'kim' });
  await first.on('Password', 'fill', { value: 'horse-9f3a' });
  expect(await first.on('Sign in', 'click')).toContain(`Now at ${portal.url}/claims`);
  await first.on('Choose a kind', 'click');
  await first.on('Travel', 'click');
  await first.on('Attach a bill', 'upload', { path: 'bill.txt' });
  await first.on('Send', 'click');
  await expect.poll(first.snapshot).toContain('Filed as 1');
  await first.on('Receipt', 'click');
  expect(cli.read('downloads/receipt.txt')).toBe('Travel: Taxi, 12 euros');
  expect(asked[4]).toContain(`in a frame from http://localhost:${portal.port}/claim: click div "Travel"`);

  process.kill(first.pid, 'SIGKILL');
  await noBrowser();
  const second = await start();
  expect(await second.snapshot()).toContain('Signed in as kim');
  await second.client.close();
  await noBrowser();
  expect(await (await start()).snapshot()).toContain('Signed in as kim');

  const logins = join(cli.home, 'browser-logins');
  const stored = [join(cli.home, 'journal.db'), ...readdirSync(logins).map((name) => join(logins, name))];
  expect(asked + stored.map((file) => readFileSync(file, 'latin1'))).not.toContain('-9f3a');
  expect((await cli.json('trace', 'replay')).value).toMatchObject({ ok: true });
}, 90_000);
