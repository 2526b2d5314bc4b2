import { inlineCode } from './code.ts';

/** How the enclosing elements dress a run of text. */
export interface Style {
  readonly link?: Link | undefined;
  /** The link around a card, which its heading carries. */
  readonly headingLink?: Link;
  readonly kind?: 'code' | 'markdown';
  readonly struck?: boolean;
}

/** A link around several blocks is written once, on the first. */
export interface Link {
  readonly url: string;
  isWritten: boolean;
}

export interface Run {
  readonly text: string;
  readonly style: Style;
}

/** Characters that would open markup where they stand. A lone `*`, `snake_case` and `a < b` are safe as they are. */
const markup =
  /`|\\(?=[!-/:-@[-`{-~]|$)|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}_])_+(?![ _])|<(?=[a-zA-Z/!?])|\](?=[(:])|&(?=#?\w{1,32};)|~(?=~)/gu;
const blockOpener = /^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|[-=|:][-=|: ]*$)/gm;
const listNumber = /^(\d{1,9})([.)])(?= |$)/gm;

/** Runs of text as Markdown, in which a newline is a line break. */
export function paragraphOf(runs: readonly Run[]): string {
  return joinBy(runs, 'link', linked)
    .replace(/ {2,}/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** For text that starts a line of its own, where it could be read as a heading, a quote or a list. */
export function escapeLineStarts(paragraph: string): string {
  return paragraph.replace(blockOpener, '\\$&').replace(listNumber, '$1\\$2');
}

function linked(runs: readonly Run[], link: Link | undefined): string {
  const text = joinBy(runs, 'struck', (part, isStruck) => {
    const plain = joinBy(part, 'kind', (same, kind) => written(same, kind, link !== undefined));
    return isStruck ? wrap(plain, (words) => `~~${words}~~`) : plain;
  });
  if (!link || link.isWritten) return text;
  return wrap(text.replaceAll('\n', ' '), (label) => {
    link.isWritten = true;
    return label === link.url ? `<${label}>` : `[${label}](${link.url})`;
  });
}

function written(runs: readonly Run[], kind: Style['kind'], isLabel: boolean): string {
  const text = runs.map((run) => run.text).join('');
  if (kind === 'markdown') return text;
  if (kind === 'code') return wrap(text.replaceAll('\n', ' '), inlineCode);
  const escaped = text.replace(markup, (found) => found.replace(/./g, '\\$&'));
  if (!isLabel || /^[^[\]]*(?:\[[^[\]]*\][^[\]]*)?$/.test(text)) return escaped;
  return escaped.replace(/\\.|[[\]]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** Markers must touch their text, so the spaces around it stay outside. */
function wrap(text: string, mark: (inner: string) => string): string {
  const inner = text.trim();
  return inner ? text.replace(inner, () => mark(inner)) : text;
}

/** Renders each stretch of runs that agree on one part of their style. */
function joinBy<Key extends keyof Style>(
  runs: readonly Run[],
  key: Key,
  render: (stretch: readonly Run[], value: Style[Key]) => string,
): string {
  const [first] = runs;
  if (first && runs.length === 1) return render(runs, first.style[key]);
  const parts: string[] = [];
  let start = 0;
  runs.forEach(({ style }, index) => {
    const next = runs[index + 1];
    if (next && next.style[key] === style[key]) return;
    const part = render(runs.slice(start, index + 1), style[key]);
    // Straight after `!`, a link would be read as an image.
    parts.push(part.startsWith('[') && parts.at(-1)?.endsWith('!') ? ` ${part}` : part);
    start = index + 1;
  });
  return parts.join('');
}
