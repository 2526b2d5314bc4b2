import { type Box, isHeading, prune, select } from './box.ts';
import { type Landmarks, lineOf, repeatsTitle } from './landmarks.ts';
import { type Element, find, names } from './tree.ts';

const sections = names('main article section');
const phrases = names('a span time em b i strong');
const groups = names('div section header form center p ul ol');

/** Labels count for something, so that a grid of products is not worthless beside one sentence. */
const worthOf = (box: Box) => box.prose + 0.3 * box.text;

/** Drops the site's frame, unless an unclosed or misused tag has put the content inside it. */
export function dropFrame(page: Box, omitted: Set<Element>, { aroundMain, aroundHeadline }: Landmarks): void {
  const { prose } = page;
  const holdsContent = (box: Box) => box.prose > 0.7 * prose && (box.prose > 1500 || aroundHeadline.has(box));
  prune(page, omitted, (box) => box.clutter === 'frame' && !aroundMain.has(box) && !holdsContent(box));
}

/** Drops what seems to accompany the content. A name can mislead, so a box that holds most of the page stays. */
export function dropExtras(page: Box, omitted: Set<Element>, landmarks: Landmarks): void {
  const { aroundMain, aroundHeadline, isThread } = landmarks;
  const comments = isThread ? [] : commentsIn(page, landmarks);
  const whole = comments.reduce((rest, box) => rest - worthOf(box), worthOf(page));

  prune(page, omitted, (box) => {
    const clutter = isMasthead(box) ? 'extra' : box.clutter;
    if (!clutter || clutter === 'frame' || aroundMain.has(box) || isPartOfLine(box)) return false;
    if (isThread && clutter !== 'extra') return false;
    if (aroundHeadline.has(box)) return worthOf(box) < 0.2 * whole;
    return clutter === 'discussion' || box.text < 500 || worthOf(box) < 0.6 * whole;
  });
}

export function commentsIn(page: Box, { aroundHeadline }: Landmarks): Box[] {
  return select(page, (box) => box.clutter === 'discussion' && !aroundHeadline.has(box));
}

/** Within an article, drops widgets made of links, and a header that adds no heading to the page's title. */
export function trimArticle(article: Box, omitted: Set<Element>, title: string): void {
  if (article.linked > 0.4 * article.text) return;
  const minor = 0.4 * article.text;
  const isSpareHeader = (box: Box) =>
    box.element.name === 'header' &&
    box.text < minor &&
    select(box, isHeading).every((heading) => repeatsTitle(heading, title));
  prune(article, omitted, (box) => isLinkWidget(box) || isSpareHeader(box));
}

/** In a thread, drops the counts beside each poster's name. */
export function trimThread(thread: Box, omitted: Set<Element>): void {
  prune(thread, omitted, (box) => box.element.name === 'dl' && box.parent?.prose === 0);
}

function isLinkWidget({ element, parent, children, text, linked, prose }: Box): boolean {
  if (prose > 0 || linked <= 0.5 * text || !groups.has(element.name)) return false;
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

function isMasthead(box: Box): boolean {
  if (box.element.name !== 'header' || box.linked <= 0.5 * box.text) return false;
  return ![...lineOf(box)].some(({ element }) => sections.has(element.name));
}

/** A date within a sentence, or the button that is the whole of a heading. */
function isPartOfLine({ element, parent, text }: Box): boolean {
  if (!parent) return false;
  if (isHeading(parent)) return text > 0.5 * parent.text;
  return phrases.has(element.name) && text < 60 && parent.own.text > 60;
}
