import * as z from 'zod';
import { defineTool } from '../../contract/tool.ts';
import { webUrl } from '../../contract/web-settings.ts';

/** What is no URL at all has been refused already. */
const holds = (check: (url: URL) => boolean) => (text: string) => !URL.canParse(text) || check(new URL(text));

/** The person approves the very text that their browser gets. */
const normalised = (url: string) => new URL(url).href;

export const browserOpen = () =>
  defineTool({
    name: 'browser_open',
    description: "Show an HTTPS page in the user's own browser. Nothing of the page comes back.",
    input: z.strictObject({
      url: webUrl
        .refine(
          holds(({ protocol }) => protocol !== 'http:'),
          'Give a URL that starts with https://',
        )
        .refine(
          holds(({ username, password }) => !username && !password),
          'Leave the user name and password out of the URL',
        ),
    }),
    effects: ({ url }) => [{ kind: 'desktop.open', url: normalised(url), section: 'browser' }],
    timeout: () => 30,
    async run(input, { desktop }) {
      const url = normalised(input.url);
      await desktop.open(url);
      return { text: `Opened ${url} in the user's browser.`, data: { url } };
    },
  });
