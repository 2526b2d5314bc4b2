import { type Element, isElement, type Node, names } from './tree.ts';

export const lists = names('ul ol menu');

export function listOf({ name, attributes, children }: Element, blocksOf: (item: Node) => string[]): string {
  let number = /^\d{1,8}$/.test(attributes.start ?? '') ? Number(attributes.start) : 1;
  const nextMarker = () => (name === 'ol' ? `${number++}. ` : '- ');
  let indent = '';
  const items: string[] = [];
  for (const child of children) {
    const blocks = isElement(child) || child.trim() ? blocksOf(child) : [];
    if (blocks.length === 0) continue;
    // A list straight inside a list belongs to the item before it.
    const marker = isElement(child) && lists.has(child.name) ? indent : nextMarker();
    indent = ' '.repeat(marker.length);
    const text = blocks.reduce((item, block) => item + (/^(?:- |1\. )/.test(block) ? '\n' : '\n\n') + block);
    items.push(marker + text.replace(/\n(?!\n)/g, `\n${indent}`));
  }
  return items.join('\n');
}

export function quoteOf(blocks: readonly string[]): string {
  const lines = blocks.length > 0 ? blocks.join('\n\n').split('\n') : [];
  return lines.map((line) => (line ? `> ${line}` : '>')).join('\n');
}
