import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, secretsInUrl, timeoutSecs, unlessBlank, webUrl } from '../../contract/web-settings.ts';
import { serviceUrl } from '../service-url.ts';
import { braveUrl } from './brave.ts';
import { duckduckgoUrl } from './duckduckgo.ts';
import { webSearch } from './web-search.ts';

const needs = { duckduckgo: undefined, brave: 'brave_api_key', searxng: 'searxng_instance_url' } as const;

const config = z
  .strictObject({
    enabled: enabled(true, 'web_search_tool'),
    provider: z.enum(['duckduckgo', 'brave', 'searxng']).default('duckduckgo').describe('Who is asked first'),
    fallback: z.boolean().default(true).describe('If it fails, ask the other configured ones, then DuckDuckGo'),
    brave_api_key: unlessBlank(z.string().trim()).describe('The key for Brave Search'),
    searxng_instance_url: unlessBlank(webUrl).describe('A SearXNG that has json in search.formats'),
    duckduckgo_url: serviceUrl(duckduckgoUrl).describe('The whole URL that is asked for DuckDuckGo'),
    brave_url: serviceUrl(braveUrl).describe('The whole URL that is asked for Brave'),
    max_results: z.int().min(1).max(10).default(5).describe('Results for each search'),
    timeout_secs: timeoutSecs(15),
    ...hostLists(['*']),
  })
  .superRefine((settings, context) => {
    const key = needs[settings.provider];
    const message = `It needs ${key}, or the variable ${key?.toUpperCase()}`;
    if (settings.enabled && key && !settings[key]) context.addIssue({ code: 'custom', path: ['provider'], message });
  });

export type Settings = z.output<typeof config>;

export const webSearchFamily = defineFamily({
  section: 'web_search',
  config,
  overrides: {
    WEB_SEARCH_ENABLED: 'enabled',
    WEB_SEARCH_PROVIDER: 'provider',
    WEB_SEARCH_MAX_RESULTS: 'max_results',
    WEB_SEARCH_TIMEOUT_SECS: 'timeout_secs',
    BRAVE_API_KEY: 'brave_api_key',
    SEARXNG_INSTANCE_URL: 'searxng_instance_url',
  },
  secrets: ({ brave_api_key, searxng_instance_url, duckduckgo_url, brave_url }) => [
    brave_api_key,
    ...[searxng_instance_url, duckduckgo_url, brave_url].flatMap(secretsInUrl),
  ],
  tools: (settings) => [webSearch(settings)],
});
