/** More than the longest character that anyone means, such as a family emoji. */
const reach = 64;

export const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** `at`, or the start of the surrogate pair that it splits. */
export const wholePoint = (text: string, at: number) => (splitsPair(text, at) ? at - 1 : at);

/** The nearest place at or before `index` that splits no character: no surrogate pair, accent or emoji sequence. */
export function boundaryNear(text: string, index: number): number {
  if (index >= text.length) return text.length;
  if (/^[ -~]+$/.test(text.slice(Math.max(0, index - 1), index + 1))) return index;
  const start = wholePoint(text, Math.max(0, index - reach));
  const character = new Intl.Segmenter().segment(text.slice(start, index + 2)).containing(index - start);
  return start + (character?.index ?? 0);
}

export function abridge(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, boundaryNear(text, length - 1))}…`;
}
