import * as z from 'zod';
import type { WebReply } from '../../contract/network.ts';
import { jsonOfBody } from '../reply-json.ts';
import type { Settings } from './index.ts';
import { blocked, broken, type Provider } from './provider.ts';

export const braveUrl = 'https://api.search.brave.com/res/v1/web/search';
const longestPauseSecs = 2;

function readReply(reply: WebReply) {
  const hit = z.object({ title: z.string().catch(''), url: z.string().catch(''), description: z.string().catch('') });
  const schema = z.object({
    type: z.string().optional(),
    // It is missing altogether where nothing matches.
    web: z.object({ results: z.array(hit) }).optional(),
    error: z.object({ code: z.string().catch(''), detail: z.string().catch('') }).optional(),
  });
  return jsonOfBody(reply, schema);
}

export const brave = ({ brave_url, brave_api_key = '', max_results }: Settings): Provider => ({
  id: 'brave',
  name: 'Brave',
  url: brave_url,
  configured: brave_url !== braveUrl,
  async search(q, { get }) {
    const parameters = { q, count: String(max_results), text_decorations: 'false' };
    const ask = () => get(parameters, { accept: 'application/json', 'x-subscription-token': brave_api_key });
    let reply = await ask();
    // Older keys allow one request a second.
    const pause = Number.parseInt(reply.headers['x-ratelimit-reset'] ?? '1', 10);
    if (reply.status === 429 && readReply(reply)?.error?.code === 'RATE_LIMITED' && pause <= longestPauseSecs) {
      await new Promise((resume) => setTimeout(resume, pause * 1000));
      reply = await ask();
    }

    const { type, web, error } = readReply(reply) ?? {};
    if (error?.code === 'SUBSCRIPTION_TOKEN_INVALID')
      throw broken('It refused the key: see [web_search] brave_api_key');
    const answer = [`HTTP ${reply.status}`, error?.code, error?.detail.slice(0, 200)].filter(Boolean).join(', ');
    if (reply.status === 429) throw blocked(`its rate limit or quota is used up (${answer})`);
    if (reply.status !== 200 || (!web && type !== 'search')) throw broken(`It gave no list of results (${answer})`);

    const { decodeHTML } = await import('entities/decode');
    const plain = (text: string) => decodeHTML(text.replace(/<\/?(?:strong|b)>/g, ''));
    return (web?.results ?? []).map(({ title, url, description }) => ({
      title: plain(title),
      url,
      description: plain(description),
    }));
  },
});
