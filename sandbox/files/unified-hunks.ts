import { type Difference, lineDifferences } from './line-differences.ts';

interface Row {
  sign: '@' | ' ' | '-' | '+';
  /** With its line end, if it has one. */
  text: string;
  /** How many characters at its start are left out because they do not change. */
  skipped?: number;
}

const contextLines = 3;
const longLine = 2000;
const leadIn = 80;
const mostLines = 1_000_000;

/** In characters. Each kind of row has room of its own, so that a large removal never crowds out what is added. */
const roomFor = { '@': 25_000, ' ': 50_000, '-': 50_000, '+': 250_000 } as const;

/** The hunks of a unified diff. If anything is left out, the first line says how much. */
export function unifiedHunks(before: string, after: string): string {
  const room: Record<Row['sign'], number> = { ...roomFor };
  const leftOut = { '@': 0, ' ': 0, '-': 0, '+': 0 };
  let hunks = '';
  for (const { sign, text, skipped } of rowsOf(linesOf(before), linesOf(after))) {
    const shown = text.slice(0, sign === ' ' ? Math.min(room[sign], longLine) : room[sign]).toWellFormed();
    room[sign] -= shown.length;
    leftOut[sign] += text.length - shown.length;
    if (shown === '') continue;
    hunks += sign + (skipped ? `[${skipped} unchanged characters] ` : '') + shown.replace(/\n(?!$)/g, `\n${sign}`);
    if (shown.length < text.length) hunks += `\n\\ This line goes on for ${text.length - shown.length} characters.\n`;
    else if (!text.endsWith('\n')) hunks += '\n\\ No newline at end of file\n';
  }
  if (Object.values(leftOut).every((characters) => characters === 0)) return hunks;
  const amounts = `${leftOut['+']} added, ${leftOut['-']} removed and ${leftOut[' ']} unchanged characters`;
  return `\\ This diff is incomplete: ${amounts} are not shown.\n${hunks}`;
}

/** Past `mostLines`, the rest is one piece, which bounds the work on a file of very short lines. */
function linesOf(text: string): string[] {
  const lines = [];
  for (let start = 0; start < text.length; ) {
    const end: number = (lines.length < mostLines && text.indexOf('\n', start) + 1) || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

function* rowsOf(old: string[], next: string[]): Generator<Row> {
  for (const { first, last, differences } of hunksOf(lineDifferences(old, next))) {
    const above = Math.min(contextLines, first.oldStart);
    const below = Math.min(contextLines, old.length - last.oldEnd);
    const oldSpan = span(first.oldStart - above, last.oldEnd + below);
    yield { sign: '@', text: `@ -${oldSpan} +${span(first.newStart - above, last.newEnd + below)} @@\n` };

    let reached = first.oldStart - above;
    for (const { oldStart, oldEnd, newStart, newEnd } of differences) {
      const [removed, added] = [old.slice(oldStart, oldEnd), next.slice(newStart, newEnd)];
      const skipped = unchangedOpening(removed[0] ?? '', added[0] ?? '');
      yield* rows(' ', old.slice(reached, oldStart));
      yield* rows('-', removed, skipped);
      yield* rows('+', added, skipped);
      reached = oldEnd;
    }
    yield* rows(' ', old.slice(reached, reached + below));
  }
}

function* rows(sign: Row['sign'], lines: string[], skipped = 0): Generator<Row> {
  for (const [index, text] of lines.entries()) {
    yield index === 0 ? { sign, text: text.slice(skipped), skipped } : { sign, text };
  }
}

/** Differences whose context would touch share a hunk. */
function hunksOf(differences: Difference[]) {
  const hunks: { first: Difference; last: Difference; differences: Difference[] }[] = [];
  for (const difference of differences) {
    const hunk = hunks.at(-1);
    if (hunk && difference.oldStart - hunk.last.oldEnd <= 2 * contextLines) {
      hunk.last = difference;
      hunk.differences.push(difference);
    } else {
      hunks.push({ first: difference, last: difference, differences: [difference] });
    }
  }
  return hunks;
}

/** In a minified file, the room would otherwise be used up before the place that changes. */
function unchangedOpening(removed: string, added: string): number {
  let length = 0;
  while (length < removed.length && removed[length] === added[length]) length++;
  return length > longLine ? length - leadIn : 0;
}

function span(start: number, end: number): string {
  return `${end === start ? start : start + 1},${end - start}`;
}
