import { type Element, find, squeeze, textOf } from './tree.ts';
import { isTexScript } from './visibility.ts';

/** Wrappers that hold a formula twice: as MathML with its source, and as drawn. */
const typeset = /(?:^|\s)(?:katex|mwe-math-element)(?:\s|$)/;

/** The element as TeX between dollars, if it is a formula whose source the page gives. */
export function formulaOf(element: Element): string | undefined {
  const { name, attributes } = element;
  const classes = attributes.class ?? '';
  if (name === 'script' && isTexScript(attributes)) return tex(textOf(element), attributes.type?.includes('display'));
  if (name === 'img' && /\b(?:math|latex|tex)\b/.test(classes)) return tex(attributes.alt);
  if (name === 'math') {
    const source = find(element, (part) => part.attributes.encoding === 'application/x-tex');
    return tex(source ? textOf(source) : attributes.alttext, attributes.display === 'block');
  }
  if (!classes) return undefined;
  if (typeset.test(classes)) {
    const math = find(element, (part) => part.name === 'math');
    return math && formulaOf(math);
  }
  if (!/^math(?:\s|$)/.test(classes)) return undefined;
  const [, bracket, source] = /^\\([([])(.*)\\[)\]]$/s.exec(textOf(element).trim()) ?? [];
  return tex(source, bracket === '[');
}

function tex(source = '', isDisplayed = false): string | undefined {
  const dollars = isDisplayed ? '$$' : '$';
  return source.trim() ? dollars + squeeze(source) + dollars : undefined;
}
