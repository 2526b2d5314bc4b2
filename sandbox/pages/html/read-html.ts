import { resolverFor } from './links.ts';
import { mainContent } from './main-content.ts';
import { markdownOf } from './markdown.ts';
import { parse } from './parse.ts';

/** A page as Markdown: its main content, or with `full` all that is visible. */
export function readHtml(html: string, options: { url: string; full?: boolean }): { title: string; markdown: string } {
  const page = parse(html);
  const resolve = resolverFor(options.url, page.base);
  const whole = () => markdownOf(page.body, { resolve, omitted: new Set(), images: true });
  if (options.full) return { title: page.title, markdown: whole() };

  const { root, omitted } = mainContent(page, options.url);
  return { title: page.title, markdown: markdownOf(root, { resolve, omitted, images: false }) || whole() };
}
