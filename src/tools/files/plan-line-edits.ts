import { Failure } from '../../contract/failure.ts';
import type { Splice } from '../../contract/files.ts';
import { lineEndMatcher, splitLines } from './lines.ts';
import { anySpelling } from './text-view.ts';
import { count, excerpt } from './wording.ts';

interface LineEdit {
  line: number;
  end_line?: number;
  expected?: string;
  text?: string;
}

/** `last` is `line - 1` for an insertion. */
type Ranged = LineEdit & { last: number; name: string };

export function planLineEdits(text: string, edits: readonly LineEdit[]): Splice[] {
  const starts = lineStarts(text);
  const startOf = (line: number) => starts[line - 1] ?? text.length;
  const ordered = edits
    .map((edit, index) => withRange(edit, `edits[${index}]`, starts.length))
    .sort((one, other) => one.line - other.line || one.last - other.last);

  const withLineEnds = lineEndMatcher(text);
  let endsMidLine = text !== '' && !text.endsWith('\n');
  return ordered.map((edit, index) => {
    const previous = ordered[index - 1];
    if (previous && previous.last >= edit.line) {
      throw refusal('invalid_edit', `${previous.name} and ${edit.name} overlap at line ${edit.line}. Merge them.`);
    }
    const [start, end] = [startOf(edit.line), startOf(edit.last + 1)];
    checkExpected(edit, text.slice(start, startOf(Math.max(edit.line, edit.last) + 1)));

    const atOpenEnd = endsMidLine && end === text.length;
    if (!edit.text) {
      if (atOpenEnd) endsMidLine = false;
      return { start, end, text: '' };
    }
    const body = edit.text.replace(/\r?\n$/, '');
    const finished = edit.text === body ? `${body}\n` : edit.text;
    if (!atOpenEnd) return { start, end, text: withLineEnds(finished, start, end) };
    // A file without a final line end stays without one, unless its last line is now blank and would vanish.
    endsMidLine = body !== '' && !body.endsWith('\n');
    const added = (start === end ? '\n' : '') + (endsMidLine ? body : finished);
    return { start, end, text: withLineEnds(added, start, end) };
  });
}

function lineStarts(text: string): number[] {
  const starts = [];
  for (let start = 0; start < text.length; start = text.indexOf('\n', start) + 1 || text.length) starts.push(start);
  return starts;
}

function withRange(edit: LineEdit, name: string, total: number): Ranged {
  const last = edit.end_line ?? Math.min(edit.line, total);
  if (edit.line > total + 1 || last > total || (edit.line > total && !edit.text)) {
    const advice = `To add lines at the end, use line ${total + 1}.`;
    throw refusal('out_of_range', `${name} is past the end: the file has ${count(total, 'line')}. ${advice}`);
  }
  if (last < edit.line - 1 || (last < edit.line && !edit.text)) {
    throw refusal('invalid_edit', `${name} ends before it starts. To insert, give text and end_line ${edit.line - 1}.`);
  }
  return { ...edit, last, name };
}

/** For an insertion, `current` is the line that it goes before. */
function checkExpected({ expected, name, line, last }: Ranged, current: string): void {
  if (expected === undefined || (expected === '' && last < line)) return;
  const [wanted, found] = [anySpelling(expected).text, anySpelling(current).text];
  if (found === wanted || found === `${wanted}\n` || `${found}\n` === wanted) return;
  const now = excerpt(splitLines(current), line) || '(the end of the file)';
  throw refusal('stale_edit', `${name}.expected does not match. Read the file again. It now has:\n${now}`);
}

function refusal(code: string, reason: string): Failure {
  return new Failure(code, `Nothing was changed. ${reason}`);
}
