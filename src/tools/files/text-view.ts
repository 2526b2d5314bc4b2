import { plainSpelling, respellable } from './spelling.ts';

/** Text with some differences levelled out, and the way back to the original. */
export interface TextView {
  text: string;
  /** Nothing where the offset falls inside a stretch that was rewritten. */
  original(offset: number): number | undefined;
}

const lineEndsAndSpelling = new RegExp(`\\r\\n|${respellable.source}`, 'gu');

export const asWritten = (text: string): TextView => ({ text, original: (offset) => offset });
export const anyLineEnds = (text: string) => levelled(text, /\r\n/g);
export const anySpelling = (text: string) => levelled(text, lineEndsAndSpelling);

function levelled(source: string, stretches: RegExp): TextView {
  // For each rewritten stretch: where it starts and ends in the view, and how far the original is ahead after it.
  const starts: number[] = [];
  const ends: number[] = [];
  const leads: number[] = [];
  let lead = 0;
  const text = source.replace(stretches, (stretch: string, offset: number) => {
    const plain = stretch === '\r\n' ? '\n' : plainSpelling(stretch);
    if (plain === stretch) return stretch;
    starts.push(offset - lead);
    ends.push(offset - lead + plain.length);
    lead += stretch.length - plain.length;
    leads.push(lead);
    return plain;
  });

  function original(offset: number): number | undefined {
    const last = firstWhere(starts.length, (index) => (starts[index] ?? 0) >= offset) - 1;
    return offset < (ends[last] ?? 0) ? undefined : offset + (leads[last] ?? 0);
  }
  return { text, original };
}

/** Bisects for the lowest index below `length` that passes a test which, once passed, stays passed; else `length`. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
