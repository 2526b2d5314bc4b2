import { expect } from 'vitest';
import { openRuntime, textOf } from '../support/open-runtime.js';
import { internet, serve } from '../support/web.js';

/** Serves `pages` by path. A text is HTML, and a function is a handler. */
export function site(pages) {
  return serve((request, response) => {
    const page = pages[new URL(request.url, 'http://any').pathname];
    if (typeof page === 'function') return page(request, response);
    return response
      .writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' })
      .end(page ?? 'Not here');
  });
}

/**
 * A runtime at `full` whose browser may go to shop.test and widgets.test, two sites that both serve `pages`. `ok` gives
 * the text of an action that must succeed.
 */
export async function openBrowser(pages, { backend, hosts, settings, config, ...options } = {}) {
  const shop = await site(typeof pages === 'string' ? { '/': pages } : pages);
  const network = internet({ 'shop.test': shop, 'widgets.test': shop, ...hosts });
  const browser = { enabled: true, allowed_domains: ['shop.test', 'widgets.test'], ...backend, ...settings };
  const opened = await openRuntime({ autonomy: 'full', network, config: { browser, ...config }, ...options });
  return { ...opened, shop, network, ...browserOf(opened.session) };
}

export function browserOf(session) {
  async function act(action, input, options) {
    const outcome = await session.call('browser', { action, ...input }, options);
    return { ...outcome, text: textOf(outcome) };
  }
  async function ok(action, input) {
    const { status, text } = await act(action, input);
    expect(status, text).toBe('succeeded');
    return text;
  }
  return { act, ok, open: (path = '/') => ok('open', { url: `http://shop.test${path}` }) };
}

/** The ref on the snapshot's line that has this text. */
export function refOf(snapshot, text) {
  const ref = snapshot
    .split('\n')
    .find((line) => line.includes(text) && /@e\d/.test(line))
    ?.match(/@e\d+/)[0];
  expect(ref, `${text} in:\n${snapshot}`).toBeDefined();
  return ref;
}

export const failed = (code, words = '') => ({
  status: 'failed',
  error: { code, message: expect.stringContaining(words) },
});
