import { boundaryNear } from '../contract/characters.ts';

const longestText = 50_000;
const headLength = 34_000;
const tailLength = 15_500;

/** What a caller gets of a call's text. The journal keeps the whole, for `output__read`. */
export function cutForCaller(text: string, id: string): string {
  return keepEnds(text, longestText, headLength, tailLength, (from, to) => {
    const next = JSON.stringify({ call_id: id, offset: from });
    return `${to - from} of ${text.length} characters are left out here. Read them with output__read ${next}`;
  });
}

const longestStored = 2 ** 24;

export function cutForJournal(text: string): string {
  const half = longestStored / 2 - 100;
  return keepEnds(text, longestStored, half, half, (from, to) => `${to - from} characters were not kept`);
}

function keepEnds(
  text: string,
  limit: number,
  head: number,
  tail: number,
  notice: (from: number, to: number) => string,
): string {
  if (text.length <= limit) return text;
  const [from, to] = [boundaryNear(text, head), boundaryNear(text, text.length - tail)];
  return `${text.slice(0, from)}\n[${notice(from, to)}]\n${text.slice(to)}`;
}
