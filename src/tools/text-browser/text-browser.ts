import * as z from 'zod';
import { abridge } from '../../contract/characters.ts';
import type { Documents, LaidOutPage } from '../../contract/documents.ts';
import { Failure } from '../../contract/failure.ts';
import type { WebReply } from '../../contract/network.ts';
import { defineTool } from '../../contract/tool.ts';
import { secretsInUrl, webUrl } from '../../contract/web-settings.ts';
import { contentOf, describeBinary, heading, pageRequest, startWithin, statusOf } from '../reply-text.ts';
import type { Settings } from './index.ts';

const largestPage = 5_000_000;
const mostText = 500_000;
const keptOfError = 2000;

export const textBrowser = (settings: Settings) =>
  defineTool({
    name: 'text_browser',
    description: 'Show a whole web page as plain text, laid out by a text browser, with numbered links. No JavaScript.',
    input: z.strictObject({ url: webUrl }),
    effects: ({ url }) => [{ kind: 'net.request', url, method: 'GET', section: 'text_browser' }],
    timeout: () => settings.timeout_secs,
    secrets: ({ url }) => secretsInUrl(url),
    async run({ url }, { net, documents }) {
      documents.expectPage('layOut');
      const reply = await net.request(pageRequest(url, largestPage));
      const { title, text, links = [], browser } = await pageOf(reply, documents, settings);
      const body = startWithin(text, mostText);
      const list = links.map((link, index) => `[${index + 1}] ${link}`).join('\n');
      const parts = [
        heading(title, reply.url),
        body === undefined ? text || '[The page has no text. It may need JavaScript]' : marked(body),
        list && `Links:\n${abridge(list, mostText)}`,
        reply.cut && `…\n[The download was cut after ${largestPage} bytes]`,
      ];
      const shown = parts.filter(Boolean).join('\n\n');
      const data = { url: reply.url, status: reply.status, title, browser, truncated: reply.cut || body !== undefined };
      if (reply.status < 300) return { text: shown, data };
      const message = `The server answered ${statusOf(reply)}. Check the URL, or try another source.`;
      throw new Failure('http_error', message, { output: abridge(shown, keptOfError), data });
    },
  });

const marked = (start: string) => `${start}…\n[The text is cut after ${mostText} bytes]`;

async function pageOf(
  reply: WebReply,
  documents: Documents,
  { preferred_browser }: Settings,
): Promise<Partial<LaidOutPage> & { text: string }> {
  const content = await contentOf(reply);
  if (content.kind === 'pdf') return { text: `${describeBinary(reply)}\nweb_fetch gives the text of a PDF.` };
  if (content.kind === 'binary') return { text: describeBinary(reply) };
  if (content.kind === 'text') return content;
  return documents.layOut(content.text, { url: reply.url, browser: preferred_browser || undefined });
}
