import type { Page } from './parse.ts';
import { type Element, find, findAll } from './tree.ts';

export function mainContent({ body }: Page): { root: Element; omitted: Set<Element> } {
  const root = find(body, ({ name }) => name === 'main') ?? body;
  return { root, omitted: new Set(findAll(root, ({ name }) => /^(?:nav|footer|aside)$/.test(name))) };
}
