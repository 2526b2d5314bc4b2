import * as z from 'zod';
import { textBrowsers } from '../../contract/documents.ts';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, timeoutSecs } from '../../contract/web-settings.ts';
import { textBrowser } from './text-browser.ts';

const config = z.strictObject({
  enabled: enabled(false, 'text_browser'),
  ...hostLists(['*']),
  preferred_browser: z
    .enum(['', ...textBrowsers])
    .default('')
    .describe('Without it, or if it is not installed, the first that is found of lynx, links and w3m'),
  timeout_secs: timeoutSecs(30),
});

export type Settings = z.output<typeof config>;

export const textBrowserFamily = defineFamily({
  section: 'text_browser',
  config,
  tools: (settings) => [textBrowser(settings)],
});
