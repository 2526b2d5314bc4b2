import { Failure } from '../../../src/contract/failure.ts';
import type { ContentSearch } from '../../../src/contract/files.ts';

const longestQuery = 4000;

/** The query is part of one argument, so that it cannot be taken for a flag. */
export function queryFlags({ query, ignoreCase }: ContentSearch): string[] {
  if (query.includes('\0')) throw badQuery('it holds a NUL byte');
  if (query.length > longestQuery) throw badQuery(`it is longer than ${longestQuery} characters`);
  return [
    `--regexp=${eitherComposition(query)}`,
    '--crlf',
    '--with-filename',
    ...(ignoreCase ? ['--ignore-case'] : []),
  ];
}

/** Whether ripgrep's linear engine refused the query for look-around or a back-reference, which PCRE2 has. */
export function needsBacktracking(complaint: string): boolean {
  return complaint.includes('--pcre2');
}

/** Fails if the engine refused the query or gave up on it. Complaints about single files are left to the caller. */
export function checkEngine(complaint: string): void {
  if (complaint && !/^rg: (?:\.\/|\/dev\/fd\/)/.test(complaint)) throw badQuery(complaint);
  const cause = /PCRE2: error matching: (.*)/.exec(complaint)?.[1];
  if (cause === undefined) return;
  const advice = 'Remove its nested repetition, look-around or back-references.';
  throw new Failure('search_failed', `The query backtracks too much (${cause}). ${advice}`);
}

export function badQuery(complaint: string): Failure {
  const cause = complaint
    .replace(/^rg: /, '')
    .replace(/\n\nConsider enabling.*/s, '')
    .slice(0, 2000)
    .trim();
  const advice =
    'A query matches within one line. Put a backslash before any of ()[]{}.*+?^$| that is meant literally.';
  return new Failure('invalid_pattern', `The query is not a valid regular expression: ${cause}\n${advice}`);
}

/** Lets "é" match whether it is stored as one character or as two. Inside a class, a group would mean something else. */
function eitherComposition(query: string): string {
  return query.replace(/\\.|\[.*\]|\p{L}(?:\p{M}|[\u1160-\u11ff])*/gsu, (piece) => {
    const [composed, decomposed] = [piece.normalize('NFC'), piece.normalize('NFD')];
    if (composed === decomposed || /^[\\[]/.test(piece)) return piece;
    return `(?:${[...new Set([piece, composed, decomposed])].join('|')})`;
  });
}
