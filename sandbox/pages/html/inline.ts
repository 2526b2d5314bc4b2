import type { Resolve } from './links.ts';
import type { Style } from './paragraph.ts';
import { type Element, find, headings, isElement, type Node, names, squeeze, textOf } from './tree.ts';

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
  if (isRowOfLabels(element)) return children.flatMap((label, index) => (index > 0 ? [' ', label] : label));
  // Without a mark, 10<sup>3</sup> would read as 103.
  if (name === 'sup' && /^(?:[-−+]?\d+|[a-z])$/.test(children.join(''))) return ['^', ...children];
  const isPermalink = name === 'a' && attributes.href?.includes('#') && /^[#¶§🔗\u200b]$/u.test(textOf(element).trim());
  return isPermalink ? [] : children;
}

/** Spans that fill a `<div>` are set apart by its style sheet. Within a paragraph they may be parts of one word. */
function isRowOfLabels({ name, children }: Element): boolean {
  const isLabel = (node: Node) => isElement(node) && node.name === 'span' && node.attributes.class !== undefined;
  return name === 'div' && children.length > 1 && children.every(isLabel);
}

export function imageOf({ name, attributes: { alt = '', src } }: Element, resolve: Resolve): string | undefined {
  if (name !== 'img' || !alt.trim()) return undefined;
  return `![${squeeze(alt).replace(/[[\]\\`<]/g, '\\$&')}](${resolve(src) ?? ''})`;
}
