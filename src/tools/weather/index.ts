import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, secretsInUrl, timeoutSecs, unlessBlank, webUrl } from '../../contract/web-settings.ts';
import { weather } from './weather.ts';

const config = z.strictObject({
  enabled: enabled(true, 'weather'),
  api_url: unlessBlank(webUrl).describe('Replaces https://wttr.in'),
  timeout_secs: timeoutSecs(15),
  ...hostLists(['*']),
});

export type Settings = z.output<typeof config>;

export const weatherFamily = defineFamily({
  section: 'weather',
  config,
  secrets: ({ api_url }) => secretsInUrl(api_url),
  tools: (settings) => [weather(settings)],
});
