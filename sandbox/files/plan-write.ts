import { isUtf8 } from 'node:buffer';
import type { WriteOptions } from '../../src/contract/files.ts';
import { lineEndMatcher } from '../../src/tools/files/lines.ts';
import { codecNamed, encodeExactly, formatOf, headLength, unnamed, utf8 } from './codec.ts';
import { fault } from './explain.ts';
import { afterNewline } from './line-seek.ts';
import { mebibyte, type Source } from './source.ts';
import type { Change } from './store.ts';

/** How much of a file's end tells how to write what is appended to it. */
const tailLength = mebibyte / 4;

/** The bytes of a file that holds `content` and nothing else. */
export async function encodeWhole(content: string | Uint8Array, encoding?: string): Promise<Buffer> {
  if (typeof content !== 'string') return Buffer.from(content);
  const codec = await codecNamed(encoding);
  // Without a byte-order mark, UTF-16 and UTF-32 pass for binary.
  const needsMark = codec.newline.length > 1 && !content.startsWith('\ufeff');
  return encodeExactly(codec, needsMark ? `\ufeff${content}` : content);
}

export async function planWrite(
  current: Source | undefined,
  content: string | Uint8Array,
  whole: Buffer,
  { mode, encoding }: WriteOptions,
): Promise<Change> {
  if (current && mode === 'create') throw fault('EEXIST');
  const append = mode === 'append' && current !== undefined;
  if (typeof content !== 'string') return { bytes: whole, append, supplied: whole };
  const bytes = append && current.size > 0 ? await continuing(current, content, encoding) : whole;
  return { bytes, append, supplied: content, encoding };
}

async function continuing(current: Source, text: string, encoding?: string): Promise<Buffer> {
  const { codec, start } = await formatOf(current.read(0, headLength), encoding);
  const from = Math.max(0, current.size - tailLength);
  const tail = current.read(from, tailLength);
  const ending = codec.decode(tail.subarray(-4096));

  // The tail may start inside a character, but no line does.
  const lineStart = from === 0 ? 0 : afterNewline(tail, 0, codec.newline);
  const isLegacy = codec === utf8 && !encoding && start === 0 && lineStart !== -1 && !isUtf8(tail.subarray(lineStart));
  return encodeExactly(isLegacy ? unnamed : codec, lineEndMatcher(ending)(text, ending.length, ending.length));
}
