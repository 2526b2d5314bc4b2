import { type Box, named, select } from './box.ts';
import { find, squeeze, textOf } from './tree.ts';

/** What a page declares about itself, which outweighs any guess from class names or amounts of text. */
export interface Landmarks {
  readonly headline: Box | undefined;
  /** Each holds the landmark itself and every box around it. */
  readonly aroundHeadline: ReadonlySet<Box>;
  readonly aroundMain: ReadonlySet<Box>;
  readonly isThread: boolean;
}

const threadAddress = /\b(?:forums?|threads?|(?:view)?topic|showthread|questions|discussions?|comments|issues)[/.?]/;
const threadType = /DiscussionForumPosting|QAPage/;

export function landmarksOf(page: Box, title: string, url: string): Landmarks {
  const candidates = select(page, named('h1'));
  const headline =
    candidates.find((box) => repeatsTitle(box, title)) ?? candidates.find((box) => box.text > 0) ?? candidates[0];
  const isMarkedThread = find(page.element, ({ attributes }) => threadType.test(attributes.itemtype ?? ''));
  return {
    headline,
    aroundHeadline: lineOf(headline),
    aroundMain: lineOf(select(page, isMain)[0]),
    isThread: isMarkedThread !== undefined || threadAddress.test(url),
  };
}

export const isMain = ({ element }: Box) => element.name === 'main' || element.attributes.role === 'main';

export function repeatsTitle(box: Box, title: string): boolean {
  return box.text > 0 && title.includes(squeeze(textOf(box.element)));
}

/** The box and its ancestors, from the inside out. */
export const lineOf = (start: Box | undefined) => linesOf([start]);

export function linesOf(starts: readonly (Box | undefined)[]): Set<Box> {
  const lines = new Set<Box>();
  for (const start of starts) {
    for (let box = start; box && !lines.has(box); box = box.parent) lines.add(box);
  }
  return lines;
}
