import { expect } from 'vitest';
import { openRuntime, textOf } from '../support/open-runtime.js';
import { internet } from '../support/web.js';

/** A runtime at `full` with `http_request` on, in which `hosts` are the whole internet. Outcomes carry their `text`. */
export async function openWeb({ hosts = {}, settings, config, ...options } = {}) {
  const network = internet(hosts);
  const whole = { http_request: { enabled: true, ...settings }, ...config };
  const opened = await openRuntime({ autonomy: 'full', network, config: whole, ...options });
  async function call(tool, input, callOptions) {
    const outcome = await opened.session.call(tool, input, callOptions);
    return { ...outcome, text: textOf(outcome) };
  }
  return { ...opened, network, call, request: (url, input, more) => call('http_request', { url, ...input }, more) };
}

export const refused = (...words) => ({
  status: 'denied',
  error: { code: 'host_refused', message: expect.stringMatching(new RegExp(words.join('.*'))) },
});
export const failed = (code) => ({ status: 'failed', error: { code } });
export const succeeded = { status: 'succeeded' };
