import type { Resolve } from './links.ts';
import type { Style } from './paragraph.ts';
import { type Element, find, headings, type Node, names, squeeze, textOf } from './tree.ts';

const codeSpans = names('code kbd samp tt');
const struck = names('del s strike');
/** Drawn apart from their neighbours, even with no space in the markup. */
const controls = names('button label option');

export function styleOf(element: Element, outer: Style, resolve: Resolve): Style {
  const { name, attributes } = element;
  if (codeSpans.has(name)) return { ...outer, kind: 'code' };
  if (struck.has(name)) return { ...outer, struck: true };
  const url = name === 'a' && resolve(attributes.href);
  if (!url) return outer;
  const link = { url, isWritten: false };
  return find(element, (part) => headings.has(part.name)) ? { ...outer, headingLink: link } : { ...outer, link };
}

export function contentOf(element: Element): readonly Node[] {
  const { name, attributes, children } = element;
  if (controls.has(name)) return [' ', ...children, ' '];
  // Without a mark, 10<sup>3</sup> would read as 103.
  if (name === 'sup' && /^(?:[-−+]?\d+|[a-z])$/.test(children.join(''))) return ['^', ...children];
  const isPermalink = name === 'a' && attributes.href?.includes('#') && /^[#¶§🔗\u200b]$/u.test(textOf(element).trim());
  return isPermalink ? [] : children;
}

export function imageOf({ name, attributes: { alt = '', src } }: Element, resolve: Resolve): string | undefined {
  if (name !== 'img' || !alt.trim()) return undefined;
  return `![${squeeze(alt).replace(/[[\]\\`<]/g, '\\$&')}](${resolve(src) ?? ''})`;
}
