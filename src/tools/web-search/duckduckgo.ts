import { textOfBody } from '../reply-text.ts';
import type { Settings } from './index.ts';
import { asText, blocked, broken, type Provider } from './provider.ts';

export const duckduckgoUrl = 'https://html.duckduckgo.com/html/';

export const duckduckgo = ({ duckduckgo_url }: Settings): Provider => ({
  id: 'duckduckgo',
  name: 'DuckDuckGo',
  url: duckduckgo_url,
  configured: duckduckgo_url !== duckduckgoUrl,
  async search(query, { get, documents }) {
    const reply = await get({ q: asText(query) }, { accept: 'text/html' });
    const botCheck = () => blocked(`it shows a bot check (HTTP ${reply.status}), which can last an hour`);
    if ([202, 403, 429].includes(reply.status)) throw botCheck();
    if (reply.status !== 200) throw broken(`It answered HTTP ${reply.status}`);

    const { hits, challenge, empty } = await documents.readSearchPage((await textOfBody(reply)) ?? '');
    if (challenge) throw botCheck();
    if (hits.length === 0 && !empty) throw broken('Its reply is not a page of results');
    return hits;
  },
});
