import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, secretsInUrl, timeoutSecs } from '../../contract/web-settings.ts';
import { serviceUrl } from '../service-url.ts';
import { webFetch } from './web-fetch.ts';

const firecrawl = z.strictObject({
  enabled: z.boolean().default(false).describe('Ask Firecrawl for a public page that fails or has almost no text'),
  api_key_env: z.string().min(1).default('FIRECRAWL_API_KEY').describe('The environment variable that holds the key'),
  api_url: serviceUrl('https://api.firecrawl.dev/v1').describe('The base, to which /scrape is appended'),
  mode: z.enum(['scrape']).default('scrape').describe('"crawl" is reserved'),
});

const config = z.strictObject({
  enabled: enabled(false, 'web_fetch'),
  ...hostLists(['*']),
  max_response_size: z
    .int()
    .min(1)
    .max(16_000_000)
    .default(500_000)
    .describe('Bytes of text that are returned. The download stops at ten times this'),
  timeout_secs: timeoutSecs(30),
  firecrawl: firecrawl.prefault({}),
});

export type Settings = z.output<typeof config>;

export const webFetchFamily = defineFamily({
  section: 'web_fetch',
  config,
  secrets: ({ firecrawl }, env) => [env[firecrawl.api_key_env]?.trim(), ...secretsInUrl(firecrawl.api_url)],
  tools: (settings, env) => [webFetch(settings, env[settings.firecrawl.api_key_env]?.trim())],
});
