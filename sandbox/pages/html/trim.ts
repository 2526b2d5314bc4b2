import { type Box, isHeading, prune, select } from './box.ts';
import { isCodeBlock } from './code.ts';
import { repeatsTitle } from './landmarks.ts';
import { type Element, find, names } from './tree.ts';

const groups = names('div section header form center p ul ol');

/** Within an article, drops widgets made of links, and a header that adds no heading to the page's title. */
export function trimArticle(article: Box, omitted: Set<Element>, title: string): void {
  if (article.linked > 0.4 * article.text) return;
  // In a manual, links to other pages are part of what is being said.
  const isManual = select(article, (box) => box.own.structured > 0 && isCodeBlock(box.element)).length > 0;
  const minor = 0.4 * article.text;
  const isSpareHeader = (box: Box) =>
    box.element.name === 'header' &&
    box.text < minor &&
    select(box, isHeading).every((heading) => repeatsTitle(heading, title));
  prune(article, omitted, (box) => (!isManual && isLinkWidget(box)) || isSpareHeader(box));
  // A heading with nothing left under it introduced one of those widgets.
  const last = select(article, (box) => box.own.text > 0).at(-1);
  if (last && isHeading(last) && last.linked === 0 && last.text < minor) omitted.add(last.element);
}

/** In a thread, drops the counts beside each poster's name. */
export function trimThread(thread: Box, omitted: Set<Element>): void {
  const isCount = ({ element, text, parent }: Box) =>
    element.name === 'dl' && text < 200 && parent !== undefined && parent.prose < 30 && parent.structured === 0;
  prune(thread, omitted, isCount);
}

function isLinkWidget({ element, parent, children, text, linked, prose, structured }: Box): boolean {
  if (prose > 0 || structured > 0 || linked <= 0.5 * text || !groups.has(element.name)) return false;
  // Authors write bare paragraphs and lists; templates give theirs a class.
  const isAuthored = /^(?:p|ul|ol)$/.test(element.name) && !element.attributes.class && !isPlug(element, linked);
  const isWrappedHeading = children.length === 1 && children.every(isHeading);
  return !isAuthored && !isWrappedHeading && !/^(?:li|d[dt]|blockquote)$/.test(parent?.element.name ?? '');
}

/** The headline of another page, set in bold between two paragraphs. */
function isPlug(element: Element, linked: number): boolean {
  return (
    element.name === 'p' && linked > 25 && find(element, ({ name }) => name === 'strong' || name === 'b') !== undefined
  );
}
