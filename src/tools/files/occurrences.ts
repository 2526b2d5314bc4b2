/**
 * Every offset at which `needle` starts, overlaps included. This is Knuth-Morris-Pratt, because `indexOf` takes
 * quadratic time for a long needle in repetitive text, and would stall every other call meanwhile.
 */
export function* occurrences(text: string, needle: string): Generator<number> {
  const borders = new Int32Array(needle.length + 1);
  const extend = (matched: number, unit: number) => {
    let length = matched;
    while (length > 0 && needle.charCodeAt(length) !== unit) length = borders[length] ?? 0;
    return needle.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let index = 1; index < needle.length; index++) {
    borders[index + 1] = extend(borders[index] ?? 0, needle.charCodeAt(index));
  }

  const opening = needle.slice(0, 16);
  for (let index = 0, matched = 0; index < text.length; index++) {
    if (matched === 0) index = text.indexOf(opening, index);
    if (index === -1) return;
    matched = extend(matched, text.charCodeAt(index));
    if (matched === needle.length) yield index + 1 - matched;
  }
}
