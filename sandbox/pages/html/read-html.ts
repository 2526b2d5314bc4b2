import { resolverFor } from './links.ts';
import { mainContent } from './main-content.ts';
import { markdownOf } from './markdown.ts';
import { parse } from './parse.ts';
import { schemaOf } from './schema.ts';

/** A page as Markdown: its main content, or with `full` all that is visible. */
export function readHtml(html: string, options: { url: string; full?: boolean }): { title: string; markdown: string } {
  const page = parse(html);
  const resolve = resolverFor(options.url, page.base);
  const whole = () => markdownOf(page.body, { resolve, omitted: new Set(), images: true });
  if (options.full) return { title: page.title, markdown: whole() };

  const schema = schemaOf(page);
  const { root, omitted } = mainContent(page, schema, options.url);
  const main = markdownOf(root, { resolve, omitted, images: false }) || whole();
  const description = markdownOf(parse(schema.description ?? '').body, { resolve, omitted: new Set(), images: false });
  return { title: page.title, markdown: isMissing(description, main) ? `${main}\n\n${description}`.trimStart() : main };
}

/** A shop may leave a product's description to its scripts, and give it only to search engines. */
function isMissing(description: string, markdown: string): boolean {
  if (!description) return false;
  const longWordsOf = (text: string) => text.toLowerCase().match(/\p{L}{4,12}/gu) ?? [];
  const known = new Set(longWordsOf(markdown));
  const words = longWordsOf(description);
  return words.filter((word) => !known.has(word)).length > 0.5 * words.length;
}
