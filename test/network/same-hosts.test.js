import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { placeWithUser, setEnv } from '../shell/open-shell.js';
import { serve } from '../support/web.js';
import { openWeb } from './open-web.js';
import { answerAll, opener } from './stand-ins.js';

const byUrl = (host) => ({ url: `http://${host}/` });

/** A service goes to its `own` host, unless `endpoint` names another. */
const tools = {
  web_fetch: { input: byUrl, follows: true },
  text_browser: { input: byUrl, follows: true },
  http_request: { input: byUrl },
  browser_open: { section: 'browser', input: (host) => ({ url: `https://${host}/` }) },
  workspace__runShell: {
    section: 'shell',
    input: (host) => ({ command: `curl -sSfL --noproxy '' http://${host}/` }),
    follows: true,
  },
  weather: {
    input: () => ({ location: 'Seoul' }),
    own: 'wttr.in',
    endpoint: (host) => ({ api_url: `http://${host}` }),
    follows: true,
  },
  web_search_tool: {
    section: 'web_search',
    input: () => ({ query: 'owl' }),
    own: 'html.duckduckgo.com',
    endpoint: (host) => ({ duckduckgo_url: `http://${host}` }),
  },
};

describe.each(Object.keys(tools))('%s', (tool) => {
  const { section = tool, input, own, endpoint, follows } = tools[tool];
  const usual = own ?? 'owls.example.com';

  async function visit(host, lists, hosts) {
    const place = placeWithUser({}, opener);
    setEnv({ PATH: `${place.user}/bin:${process.env.PATH}` });
    const settings = { enabled: true, allowed_domains: ['*'], ...lists, ...(host !== own && endpoint?.(host)) };
    const { call } = await openWeb({ place, hosts, autonomy: 'unsafe', config: { [section]: settings } });
    return { ...(await call(tool, input(host))), opened: existsSync(join(place.user, 'opened')) };
  }

  function expectRefusal({ status, text, opened }, host, setting) {
    // A command has run by then, and it is curl that fails.
    expect(status, text).toBe(section === 'shell' ? 'failed' : 'denied');
    expect(text).toContain(host);
    // No setting admits a private host to the person's own browser.
    expect(text).toContain(
      section === 'browser' && setting.includes('private') ? 'private' : `[${section}] ${setting}`,
    );
    expect(opened).toBe(false);
  }

  test.each([
    ['a listed host', 'owls.example.com', { allowed_domains: ['example.com'] }],
    ['a host whose name only ends like a blocked one', 'myads.example.com', { blocked_domains: ['ads.example.com'] }],
  ])('reaches %s', async (_, host, lists) => {
    const server = await serve(answerAll);
    const { status, text, opened } = await visit(host, lists, { [host]: server });
    expect(status, text).toBe('succeeded');
    expect(server.seen.requests.length + Number(opened)).toBe(1);
  });

  test.each([
    ['an unlisted host', usual, { allowed_domains: ['example.org'] }, 'allowed_domains'],
    ['every host, if the list is empty', usual, { allowed_domains: [] }, 'allowed_domains'],
    ['a blocked host', usual, { blocked_domains: [usual], allowed_private_hosts: [usual] }, 'blocked_domains'],
    [
      'a blocked name in other letters',
      'a.ADS.example.com.',
      { blocked_domains: ['Ads.Example.com'] },
      'blocked_domains',
    ],
    ['a blocked name in Punycode', 'xn--vv4b11d.test', { blocked_domains: ['예시.test'] }, 'blocked_domains'],
    ['a name with a private address', usual, {}, 'allowed_private_hosts', { address: '127.0.0.1' }],
  ])('refuses %s', async (_, written, lists, setting, where) => {
    const server = await serve(answerAll);
    const host = written.toLowerCase().replace(/\.$/, '');
    expectRefusal(await visit(written, lists, { [host]: { ...server, ...where } }), host, setting);
    expect(server.seen.connections).toBe(0);
  });

  test.skipIf(endpoint)('refuses loopback, however it is written', async () => {
    const { port, seen } = await serve(answerAll);
    expectRefusal(await visit(`0x7f.1:${port}`, {}, {}), '127.0.0.1', 'allowed_private_hosts');
    expect(seen.connections).toBe(0);
  });

  test.skipIf(section === 'browser').each([
    ['an unlisted one', () => 'other.example.org', 'allowed_domains'],
    ['a private one', ({ host }) => host, 'allowed_private_hosts'],
  ])('is not led from a listed server to %s', async (_, hostOf, setting) => {
    const second = await serve(answerAll);
    const location = `http://${hostOf(second)}/`;
    const first = await serve((_, response) => response.writeHead(302, { location }).end());
    const hosts = { 'owls.example.com': first, 'other.example.org': second };
    const outcome = await visit('owls.example.com', { allowed_domains: ['example.com'] }, hosts);

    if (follows) expectRefusal(outcome, hostOf(second), setting);
    else expect(outcome.text).toContain('HTTP 302');
    expect([first.seen.requests.length, second.seen.connections]).toEqual([1, 0]);
  });
});
