import type { OpenElements } from './open-elements.ts';
import { type Element, find, squeeze, textOf } from './tree.ts';

/** Less than this is a message that waits for its moment, and not a page. */
const shortestContent = 1000;

const lengthOf = (element: Element) => squeeze(textOf(element)).length;
const hasHeadline = (element: Element) => find(element, ({ name }) => name === 'h1') !== undefined;

/** Puts back content that is hidden until scripts run. It has the page's only headline, and much of its text. */
export function unveil({ root, hidden }: OpenElements): void {
  const candidates = hidden.filter(({ element }) => hasHeadline(element));
  if (candidates.length === 0 || hasHeadline(root)) return;
  const least = Math.max(shortestContent, lengthOf(root) / 2);
  const content = candidates.find(({ element }) => lengthOf(element) > least);
  content?.element.parent?.children.splice(content.position, 0, content.element);
}
