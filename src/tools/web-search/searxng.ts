import * as z from 'zod';
import { appendPath } from '../../contract/web-settings.ts';
import { jsonOfBody } from '../reply-json.ts';
import { asText, blocked, broken, type Provider } from './provider.ts';

export const searxng = (instance: string): Provider => ({
  id: 'searxng',
  name: 'SearXNG',
  url: appendPath(instance.replace(/\/search\/?$/, ''), 'search').href,
  configured: true,
  async search(query, { get }) {
    const reply = await get({ q: asText(query), format: 'json' }, { accept: 'application/json' });
    const { status } = reply;
    if (status === 429 || status === 302) throw blocked(`its limiter turned the request away (HTTP ${status})`);

    const text = z.string().catch('');
    const results = z.array(z.object({ title: text, url: text, content: text }));
    const page = jsonOfBody(reply, z.object({ results, unresponsive_engines: z.array(z.array(text)).catch([]) }));
    if (status !== 200 || !page) {
      const hint = status === 403 || status === 200 ? '. Its settings need json in search.formats' : '';
      throw broken(`It gave no list of results (HTTP ${status})${hint}`);
    }
    const silent = page.unresponsive_engines.slice(0, 5).map((engine) => engine.join(': ').slice(0, 80));
    if (page.results.length === 0 && silent.length > 0)
      throw blocked(`its engines did not answer (${silent.join('; ')})`);
    return page.results.map(({ title, url, content }) => ({ title, url, description: content }));
  },
});
