import { lstatSync } from 'node:fs';
import type { ContentSearch, LineMatch, Page } from '../../../src/contract/files.ts';
import { boundsOf, pageOf } from '../page.ts';
import { atEntry } from '../pinned-folder.ts';
import { searchOpened } from './opened-search.ts';
import { queryFlags } from './query.ts';
import { tallyFile, tallyFolder } from './tally.ts';
import type { Walk } from './walk.ts';

const lineFlags = ['--line-number', '--no-heading', '--threads=1', '--max-columns=400', '--max-columns-preview'];

/** Counts the matches in every file, then fetches the lines of just the files that are on the page. */
export async function grep(search: Walk, asked: ContentSearch): Promise<Page<LineMatch>> {
  const { folder: path, fence, context } = search;
  const isFolder = atEntry(path, (entry) => lstatSync(entry).isDirectory());
  const tally = await (isFolder ? tallyFolder : tallyFile)(search, queryFlags(asked));
  const total = tally.counts.reduce((sum, { count }) => sum + count, 0);
  const [start, end] = boundsOf(asked, total);

  const wanted = [];
  let passed = 0;
  for (const { path, count } of tally.counts) {
    const [from, to] = [Math.max(0, start - passed), Math.min(count, end - passed)];
    if (from < to) wanted.push({ path, from, to });
    passed += count;
  }

  const flags = [...tally.flags, ...lineFlags, `--max-count=${Math.max(1, ...wanted.map(({ to }) => to))}`];
  const paths = wanted.map(({ path }) => path);
  const { lines, incomplete } = await searchOpened(paths, flags, context);
  const items = wanted.flatMap(({ path, from, to }) => {
    const name = fence.show(path);
    return (lines.get(path) ?? []).slice(from, to).map((printed) => parseMatch(name, printed));
  });
  return pageOf(items, asked, total, tally.incomplete || incomplete);
}

function parseMatch(path: string, printed: string): LineMatch {
  const colon = printed.indexOf(':');
  const text = printed.slice(colon + 1).replace(/\r$/, '');
  return {
    path,
    line: Number(printed.slice(0, colon)),
    text: text.replace(/ \[\.{3} omitted end of long line\]$/, '…'),
  };
}
