import { type Element, names } from './tree.ts';

const neverRead = names(`
  audio canvas datalist iframe noembed noframes rp rt script select style svg template textarea title video`);

const hidingStyle = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const hidingClass = /(?:^|\s)(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text)(?:\s|$)/;
/** Utility classes that show an element again on a wide screen, as in `hidden md:block`. */
const showingClass = /(?::|\bd-\w\w-)(?:block|flex|grid|inline|table)/;

/** Whether a reader of the page would not see the element, as far as its markup tells. */
export function isUnseen({ name, attributes }: Element): boolean {
  if (neverRead.has(name)) return !isTexScript(attributes);
  // Typeset formulas hide their source, which is the part that is worth having.
  if (name === 'math' || attributes.class?.includes('mathml')) return false;
  if (name === 'dialog' && attributes.open === undefined) return true;
  if (attributes.hidden !== undefined && attributes.hidden !== 'until-found') return !isStreamed(attributes);
  if (attributes.style && hidingStyle.test(attributes.style)) return true;
  return attributes.class !== undefined && hidingClass.test(attributes.class) && !showingClass.test(attributes.class);
}

export const isTexScript = ({ type }: Element['attributes']) => type?.startsWith('math/tex') === true;

/** React sends the late parts of a page hidden, and shows them as they arrive. */
const isStreamed = ({ id = '' }: Element['attributes']) => /^S:\w+$/.test(id);
