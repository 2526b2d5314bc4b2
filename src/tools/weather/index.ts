import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, secretsInUrl, timeoutSecs } from '../../contract/web-settings.ts';
import { serviceUrl } from '../service-url.ts';
import { weather, wttrUrl } from './weather.ts';

const config = z.strictObject({
  enabled: enabled(true, 'weather'),
  api_url: serviceUrl(wttrUrl).describe('The base, to which the place is appended'),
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
