import { Failure } from '../../src/contract/failure.ts';
import type { BinaryFile, LineRange, TextLines } from '../../src/contract/files.ts';
import { splitLines } from '../../src/tools/files/lines.ts';
import { count } from '../../src/tools/files/wording.ts';
import { formatOf, headLength, isBinary } from './codec.ts';
import { afterNewline, lineSeeker } from './line-seek.ts';
import { mebibyte, type Source } from './source.ts';

/** With its line numbers, a page stays short of the length at which the runtime cuts text. */
const pageUnits = 45_000;
const longestLine = mebibyte;

export async function readLines(
  source: Source,
  range: LineRange,
  signal: AbortSignal,
): Promise<TextLines | BinaryFile> {
  const head = source.read(0, headLength);
  if (!range.encoding && isBinary(head)) return describeBinary(head, source.size);
  const { codec, start } = await formatOf(head, range.encoding);
  const seeker = lineSeeker(source, start, codec.newline, signal);

  const offset = range.offset || 1;
  const firstLine = offset > 0 ? offset : Math.max(1, (await seeker.countLines()) + offset + 1);
  const { position } = await seeker.seek(firstLine);
  if (position >= source.size && firstLine > 1) {
    const cause = `Line ${firstLine} is past the end: the file has ${count(await seeker.countLines(), 'line')}.`;
    throw new Failure('out_of_range', `${cause} Use a lower offset, or a negative one for the last lines.`);
  }

  const { bytes, cut } = takePage(source, position, codec.newline, firstLine, range.size);
  const text = codec.decode(bytes);
  const lines = splitLines(text);
  const page: TextLines = { type: 'text', lines, firstLine, bytes: source.size, encoding: codec.name };
  // A cut can fall inside a character.
  const checked = cut ? text.slice(0, -1) : text;
  if (checked.includes('\ufffd') && bytes.indexOf(codec.encode(checked)) !== 0) page.lossy = true;
  if (cut) page.cut = true;

  const following = firstLine + lines.length;
  const end = cut ? (await seeker.seek(following)).position : position + bytes.length;
  if (end >= source.size) return { ...page, totalLines: following - 1 };
  const cheapToCount = offset < 0 || source.size <= mebibyte;
  return { ...page, next: following, ...(cheapToCount && { totalLines: await seeker.countLines() }) };
}

/** As many whole lines as fit on a page, or else the one line that does not. */
function takePage(
  source: Source,
  position: number,
  newline: Buffer,
  firstLine: number,
  size = Number.POSITIVE_INFINITY,
) {
  const lineEnd = (window: Buffer, from: number) => {
    const end = afterNewline(window, from, newline);
    return end === -1 && position + window.length >= source.size ? window.length : end;
  };

  const window = source.read(position, pageUnits * newline.length);
  const numberWidth = `${firstLine + pageUnits}\t`.length;
  let length = 0;
  for (let lines = 1; lines <= size && length < window.length; lines++) {
    const end = lineEnd(window, length);
    if (end === -1 || end / newline.length + lines * numberWidth > pageUnits) break;
    length = end;
  }
  if (length > 0) return { bytes: window.subarray(0, length), cut: false };

  const long = source.read(position, longestLine);
  const end = lineEnd(long, 0);
  return end === -1 ? { bytes: long, cut: true } : { bytes: long.subarray(0, end), cut: false };
}

async function describeBinary(head: Buffer, bytes: number): Promise<BinaryFile> {
  const { fileTypeFromBuffer } = await import('file-type');
  // The head of a file can end in the middle of what the library is parsing.
  const known = await fileTypeFromBuffer(head).catch(() => undefined);
  return { type: 'binary', mimeType: known?.mime ?? 'application/octet-stream', bytes };
}
