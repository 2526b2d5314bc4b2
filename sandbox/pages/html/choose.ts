import { type Box, select } from './box.ts';
import { isMain, type Landmarks, lineOf } from './landmarks.ts';
import { names } from './tree.ts';

/** However much of a page one of these holds, it is a part of some content and not the whole. */
const parts = names('p pre h1 h2 h3 h4 h5 h6 ul ol dl li dd blockquote figure table tbody tr');
const postClass = /^\S*(?:post|message|answer|comment|reply)/i;

/** The box with the most of what is wanted and the least of anything else. */
export function bestBox(page: Box, wanted: (box: Box) => number): Box {
  let best = { box: page, score: 0 };
  function visit(box: Box) {
    const purity = wanted(box) / (box.text + box.linked);
    const score = wanted(box) * purity ** 1.3 * trustIn(box);
    if (score >= best.score && !parts.has(box.element.name)) best = { box, score };
    box.children.forEach(visit);
  }
  visit(page);
  return best.box;
}

function trustIn(box: Box): number {
  if (box.element.attributes.itemprop === 'articleBody') return 1.3;
  if (box.element.name === 'article') return 1.1;
  return isMain(box) ? 1.05 : 1;
}

/** Prose far below the headline is a blurb under the real content, such as a list of products. */
export function widenToHeadline(page: Box, chosen: Box, { headline, aroundHeadline }: Landmarks): Box {
  const marks = select(page, (box) => box === chosen || box === headline || box.children.length === 0);
  if (!headline || !marks.includes(headline)) return chosen;
  const between = marks.slice(marks.indexOf(headline) + 1, Math.max(0, marks.indexOf(chosen)));
  const gap = between.reduce((sum, box) => sum + box.text, 0);
  if (gap < Math.max(500, 0.5 * chosen.text)) return chosen;
  return [...lineOf(chosen)].find((box) => aroundHeadline.has(box)) ?? chosen;
}

/** One long post or chapter may outscore the rest, so its siblings from the same template come with it. */
export function widenToSiblings(chosen: Box, isThread: boolean): Box {
  function hasTwin(box: Box) {
    const template = templateOf(box);
    const isPost = isThread || postClass.test(box.element.attributes.class ?? '');
    const isTwin = (other: Box) => (isPost ? other.linked < other.text / 2 : other.prose > 100);
    if (template === 'div.') return false;
    return box.parent?.children.some((other) => other !== box && isTwin(other) && templateOf(other) === template);
  }
  return [...lineOf(chosen)].findLast(hasTwin)?.parent ?? chosen;
}

/** In a thread, the replies are content wherever they stand. */
export function widenToReplies(chosen: Box, replies: readonly Box[]): Box {
  const written = replies.filter((reply) => reply.text > reply.linked);
  const lines = [written.at(0), written.at(-1)].flatMap((reply) => (reply ? [lineOf(reply)] : []));
  return [...lineOf(chosen)].find((box) => lines.every((line) => line.has(box))) ?? chosen;
}

function templateOf({ element: { name, attributes } }: Box): string {
  const [first = ''] = /[^\s\d]+/.exec(attributes.class ?? '') ?? [];
  return `${name}.${first}`;
}
