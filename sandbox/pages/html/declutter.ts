import { type Box, isHeading, prune, select } from './box.ts';
import { type Landmarks, lineOf } from './landmarks.ts';
import { type Element, names } from './tree.ts';

const sections = names('main article section');
const phrases = names('a span time em b i strong');

/** Labels count for something, so that a grid of products is not worthless beside one sentence. */
const worthOf = (box: Box) => box.prose + 0.3 * box.text;

/** Drops the site's frame, unless an unclosed or misused tag has put the content inside it. */
export function dropFrame(page: Box, omitted: Set<Element>, { aroundMain, aroundHeadline }: Landmarks): void {
  const { prose } = page;
  const holdsContent = (box: Box) => box.prose > 0.7 * prose && (box.prose > 1500 || aroundHeadline.has(box));
  prune(page, omitted, (box) => box.clutter === 'frame' && !aroundMain.has(box) && !holdsContent(box));
}

/** Drops what seems to accompany the content. A name can mislead, so a box that holds most of the page stays. */
export function dropExtras(page: Box, omitted: Set<Element>, landmarks: Landmarks, spared: ReadonlySet<Box>): void {
  const { aroundMain, aroundHeadline, isThread } = landmarks;
  const comments = isThread ? [] : commentsIn(page, landmarks);
  const whole = comments.reduce((rest, box) => rest - worthOf(box), worthOf(page));

  prune(page, omitted, (box) => {
    const clutter = isMasthead(box) ? 'extra' : box.clutter;
    if (!clutter || clutter === 'frame' || aroundMain.has(box) || spared.has(box) || isPartOfLine(box)) return false;
    if (isListingCaption(box)) return false;
    if (isThread && clutter !== 'extra') return false;
    if (aroundHeadline.has(box)) return isMasthead(box);
    return clutter === 'discussion' || box.text < 500 || worthOf(box) < 0.6 * whole;
  });
}

export function commentsIn(page: Box, { aroundHeadline }: Landmarks): Box[] {
  return select(page, (box) => box.clutter === 'discussion' && !aroundHeadline.has(box));
}

/** It names the file that the code belongs in, or says what the table holds. */
function isListingCaption({ element, parent }: Box): boolean {
  return element.name === 'figcaption' && parent !== undefined && parent.structured > 0;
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
