import { resolverFor } from './html/links.ts';
import { parse } from './html/parse.ts';
import { blocks, type Element, headings, isElement, type Node, names } from './html/tree.ts';
import { refreshOf } from './refresh.ts';

export interface PlainPage {
  title: string;
  html: string;
  /** The addresses of the links, which the page has as `[1]`, `[2]` and so on. */
  links: string[];
}

const known = names('blockquote caption dd dl dt li ol p pre table td th tr ul');
const empty = names('br hr');
const mostLinks = 5000;
const widestSpan = 50;

/**
 * Writes a page afresh with nothing but text and the tags that lay it out. No address is left in a tag, so whatever
 * program is given it has no frame, image, refresh or file to load.
 */
export function plainHtml(source: string, url: string): PlainPage {
  const page = parse(source);
  const resolve = resolverFor(url, page.base);
  const numbers = new Map<string, number>();

  function mark(reference: string | undefined): string {
    // The backslashes are Markdown's.
    const link = resolve(reference)?.replaceAll('\\', '');
    if (link && !numbers.has(link) && numbers.size < mostLinks) numbers.set(link, numbers.size + 1);
    return link && numbers.has(link) ? `[${numbers.get(link)}]` : '';
  }

  function write(node: Node): string {
    if (!isElement(node)) return escaped(node);
    const { name, attributes, children } = node;
    if (empty.has(name)) return `<${name}>`;
    if (name === 'img') return escaped(attributes.alt ?? '');
    if (name === 'frame') return `<p>${mark(attributes.src)}(frame)</p>${children.map(write).join('')}`;
    const inside = (name === 'a' ? mark(attributes.href) : '') + children.map(write).join('');
    // As a paragraph, because lynx and links would centre it.
    if (headings.has(name)) return `<p>${'#'.repeat(Number(name[1]))} ${inside}</p>`;
    if (known.has(name)) return `<${name}${numbersOf(node)}>${inside}</${name}>`;
    return blocks.has(name) ? `<div>${inside}</div>` : inside;
  }

  const refresh = refreshOf(source, url);
  const body = (refresh ? `<p>This page leads on to ${mark(refresh)}.</p>` : '') + write(page.body);
  return { title: page.title, html: `<html><body>${body}</body></html>`, links: [...numbers.keys()] };
}

function numbersOf({ attributes }: Element): string {
  const written = ['colspan', 'rowspan', 'start'].map((name) => {
    const value = Number.parseInt(attributes[name]?.slice(0, 6) ?? '', 10);
    return value > 0 ? ` ${name}="${name === 'start' ? value : Math.min(value, widestSpan)}"` : '';
  });
  return written.join('');
}

const escaped = (text: string) =>
  text.replace(/[^\P{Cc}\t\n]/gu, '').replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
