import { type Box, prune } from './box.ts';
import { isCodeBlock } from './code.ts';
import { type Element, squeeze, textOf } from './tree.ts';

/** Shorter texts repeat for good reason, as a price or a size does. */
const shortestCopy = 60;
/** A longer copy goes part by part, which spares reading the whole page again at each level. */
const longestCopy = 3000;

/** A shop says things once for wide screens and again for narrow ones, and only its style sheets choose. */
export function dropCopies(root: Box, omitted: Set<Element>): void {
  const seen = new Set<string>();
  prune(root, omitted, ({ element, parent, text }) => {
    if (text < shortestCopy || text > longestCopy || text === parent?.text || isCodeBlock(element)) return false;
    const words = squeeze(textOf(element));
    const isCopy = seen.has(words);
    seen.add(words);
    return isCopy;
  });
}
