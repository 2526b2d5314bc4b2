import * as z from 'zod';
import type { Capabilities } from '../../contract/capabilities.ts';
import type { RequestEffect } from '../../contract/effect.ts';
import { defineTool } from '../../contract/tool.ts';
import { secretsInUrl, webUrl } from '../../contract/web-settings.ts';
import { pageRequest } from '../reply-text.ts';
import { isWanting, scrapeUrl, withFirecrawl } from './firecrawl.ts';
import type { Settings } from './index.ts';
import { readReply, type Wishes } from './read-reply.ts';
import { present } from './reading.ts';

const section = 'web_fetch';
const mostRefreshes = 3;
/** Firecrawl gives up before the call does, so that our own result can still be returned. */
const usableTime = 0.9;
const notHtml = /\.(?:pdf|json|xml|csv|txt|md|png|jpe?g|zip)$/i;

export const webFetch = (settings: Settings, key: string | undefined) =>
  defineTool({
    name: 'web_fetch',
    description: "GET a URL. Gives a page's main content as Markdown, a PDF's text, or other text as it is.",
    input: z.strictObject({
      url: webUrl,
      full: z.boolean().default(false).describe('Keep the whole page, with its navigation'),
    }),
    effects({ url }): RequestEffect[] {
      const page = { kind: 'net.request', url, method: 'GET', section } as const;
      if (!settings.firecrawl.enabled || hasLogin(url)) return [page];
      return [page, { ...page, url: scrapeUrl(settings), method: 'POST', endpoint: true, fallback: true }];
    },
    timeout: () => settings.timeout_secs,
    secrets: ({ url }) => secretsInUrl(url),
    async run({ url, full }, means) {
      const began = performance.now();
      const limit = settings.max_response_size;
      if (!notHtml.test(new URL(url).pathname)) means.documents.expectPage('readPage');
      const { own, isPrivate } = await fetchPage(new URL(url), means, { full, limit });
      if (!settings.firecrawl.enabled || isPrivate || hasLogin(url) || !isWanting(own)) return present(own, limit);

      const seconds = settings.timeout_secs * usableTime - (performance.now() - began) / 1000;
      return present(await withFirecrawl(means, settings, { url, full, key, seconds, own }), limit);
    },
  });

/** A meta refresh is followed within the origin that was declared. One that leaves it is shown, for another call. */
async function fetchPage(first: URL, { net, documents }: Capabilities<'net.request'>, wishes: Wishes) {
  const { origin, username, password } = first;
  let isPrivate = false;
  for (let url = first, refreshes = 0; ; refreshes++) {
    const reply = await net.request(pageRequest(url.href, wishes.limit * 10));
    isPrivate ||= reply.private;
    const own = await readReply(reply, documents, wishes);
    const next = own.leadsTo && !own.problem ? new URL(own.leadsTo) : undefined;
    if (next?.origin !== origin || refreshes === mostRefreshes) return { own, isPrivate };
    url = Object.assign(next, { username, password });
  }
}

function hasLogin(url: string): boolean {
  const { username, password } = new URL(url);
  return username !== '' || password !== '';
}
