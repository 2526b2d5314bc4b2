import { Failure } from '../../contract/failure.ts';
import type { Splice } from '../../contract/files.ts';
import { lineCounter, lineEndMatcher } from './lines.ts';
import { nearestLines } from './nearest-lines.ts';
import { occurrences } from './occurrences.ts';
import { anyLineEnds, anySpelling, asWritten, type TextView } from './text-view.ts';

interface Replacement {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

interface Hit {
  start: number;
  end: number;
  /** Where it starts in the view that found it. */
  at: number;
}

const mostReplacements = 100_000;
const mostAdded = 32 * 1024 * 1024;
const mostListed = 20;

/** Tries the strictest way of matching first, so that a looser one never competes with an exact hit. */
export function planReplacement(text: string, replacement: Replacement): Splice[] {
  const { old_string: old, new_string: typed, replace_all: all = false } = replacement;
  if (old === typed) throw new Failure('invalid_edit', 'old_string and new_string are the same. Give the new text.');
  // Someone who types a carriage return means the line ends that they typed.
  const ways = old.includes('\r') ? [asWritten, anyLineEnds, anySpelling] : [anyLineEnds, anySpelling];
  for (const level of ways) {
    const view = level(text);
    const hits = findHits(view, level(old).text, all);
    if (hits.length === 0) continue;
    if (hits.length > 1 && !all) throw ambiguous(text, hits);
    if (hits.length * typed.length > mostAdded) throw tooLarge('The replacements would add over 32 MiB');
    if (level === asWritten) return hits.map(({ start, end }) => ({ start, end, text: typed }));

    const splices =
      level === anySpelling ? keepingSpelling(view, hits, old, typed) : hits.map((hit) => ({ ...hit, text: typed }));
    const withLineEnds = lineEndMatcher(text);
    return splices.map(({ start, end, text: added }) => ({ start, end, text: withLineEnds(added, start, end) }));
  }
  throw missed(text, old);
}

function findHits(view: TextView, needle: string, all: boolean): Hit[] {
  const hits: Hit[] = [];
  for (const at of occurrences(view.text, needle)) {
    const start = view.original(at);
    const end = view.original(at + needle.length);
    if (start === undefined || end === undefined) continue;
    if (all && start < (hits.at(-1)?.end ?? 0)) continue;
    hits.push({ start, end, at });
    if (!all && hits.length > mostListed) break;
    if (hits.length > mostReplacements) throw tooLarge(`old_string occurs over ${mostReplacements} times`);
  }
  return hits;
}

/** What the old and the new text share at either end is only context, so there the file keeps its own spelling. */
function keepingSpelling(view: TextView, hits: Hit[], old: string, typed: string): Splice[] {
  const pieces = (text: string) => text.match(/\r\n|.(?:\p{M}|[\u1160-\u11ff])*/gsu) ?? [];
  const [before, after] = [pieces(old), pieces(typed)];
  const shared = Math.min(before.length, after.length);
  let head = 0;
  while (head < shared && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shared && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const lengthInView = (count: number) => anySpelling(before.slice(0, count).join('')).text.length;
  const [from, to] = [lengthInView(head), lengthInView(before.length - tail)];
  const text = after.slice(head, after.length - tail).join('');
  return hits.map((hit) => {
    const [start, end] = [view.original(hit.at + from), view.original(hit.at + to)];
    return start === undefined || end === undefined ? { ...hit, text: typed } : { start, end, text };
  });
}

function missed(text: string, old: string): Failure {
  const squeezed = (spaced: string) => spaced.replace(/\s+/g, '');
  // Such a difference is hard to see in the lines that follow.
  const onlySpacing = old.trim() !== '' && !occurrences(squeezed(text), squeezed(old)).next().done;
  const cause = `old_string is not in the file${onlySpacing ? ', except with other spaces, tabs or line ends' : ''}.`;
  const nearest = nearestLines(text, old);
  const advice = nearest
    ? `Copy it exactly, without line numbers. The nearest lines:\n${nearest}`
    : 'Read the file again.';
  return new Failure('no_match', `${cause} ${advice}`);
}

function tooLarge(cause: string): Failure {
  return new Failure('too_large', `${cause}. Use a shell command instead.`);
}

function ambiguous(text: string, hits: Hit[]): Failure {
  const lineOf = lineCounter(text);
  const lines = hits.slice(0, mostListed).map(({ start }) => lineOf(start));
  const times = hits.length > mostListed ? `over ${mostListed} times, first` : `${hits.length} times,`;
  const advice = 'Add the text around it to single one out, or set replace_all.';
  return new Failure('ambiguous_match', `old_string occurs ${times} at lines ${lines.join(', ')}. ${advice}`);
}
