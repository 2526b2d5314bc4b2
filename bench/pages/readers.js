import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { build } from 'esbuild';
import { parseHTML } from 'linkedom';
import Turndown from 'turndown';
import { gfm } from 'turndown-plugin-gfm';

/** Each goes from a page's HTML to Markdown. */
export async function readersIn(folder) {
  // The reader is no part of the public API, so it is bundled from its source.
  const outfile = join(folder, 'read-html.mjs');
  const entryPoints = [join(import.meta.dirname, '../../sandbox/pages/html/read-html.ts')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node' });
  const { readHtml } = await import(pathToFileURL(outfile));
  const turndown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced' }).use(gfm);

  return {
    ours: ({ html, url }) => readHtml(html, { url }).markdown,
    Readability({ html, url }) {
      const { document } = parseHTML(html);
      // Readability makes links absolute from these, which linkedom leaves unset.
      Object.defineProperties(document, { baseURI: { value: url }, documentURI: { value: url } });
      return turndown.turndown(new Readability(document).parse()?.content ?? '');
    },
    async Defuddle({ html, url }) {
      // Without `useAsync: false`, it asks other servers about some pages.
      const { content } = await Defuddle(parseHTML(html).document, url, { markdown: true, useAsync: false });
      return content;
    },
  };
}
