import type { Page } from '../../contract/files.ts';

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function numbered(lines: readonly string[], firstLine: number): string {
  return lines.map((line, index) => `${firstLine + index}\t${line}`).join('\n');
}

/** Lines of a file, short enough to go into an error's message. */
export function excerpt(lines: readonly string[], firstLine: number): string {
  const shortened = (line: string) => (line.length > 300 ? `${line.slice(0, 300).toWellFormed()}…` : line);
  return numbered(lines.slice(0, 20).map(shortened), firstLine);
}

/** A name with a line break in it must not read as two entries. */
export function quoted(name: string): string {
  return /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
}

export function renderPage<Item>(page: Page<Item>, describe: (item: Item) => string, whenEmpty: string): string {
  const lines = page.items.map(describe);
  if (page.total === 0) lines.push(whenEmpty);
  else if (page.next !== undefined) lines.push(`[${lines.length} of ${page.total}. Go on with offset=${page.next}.]`);
  else if (lines.length === 0) lines.push(`[Nothing at this offset: the total is ${page.total}.]`);
  if (page.incomplete) lines.push('[Some files or folders could not be read, so results may be missing.]');
  return lines.join('\n');
}
