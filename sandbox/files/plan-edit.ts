import { isUtf8 } from 'node:buffer';
import { splitsPair } from '../../src/contract/characters.ts';
import { Failure } from '../../src/contract/failure.ts';
import type { Edited, Splice } from '../../src/contract/files.ts';
import { lineCounter } from '../../src/tools/files/lines.ts';
import { firstWhere } from '../../src/tools/files/text-view.ts';
import {
  type Codec,
  encodeExactly,
  encodingAdvice,
  encodingNeeded,
  formatOf,
  isBinary,
  unnamed,
  utf8,
} from './codec.ts';
import { checkFits, readWhole, type Source } from './source.ts';
import type { Change } from './store.ts';

type Planner = (text: string) => readonly Splice[];

export async function planEdit(current: Source, plan: Planner, encoding?: string): Promise<[Change, Edited]> {
  const before = readWhole(current);
  if (!encoding && isBinary(before)) {
    throw new Failure('binary_file', 'This is a binary file. If it is text after all, give its encoding.');
  }
  const format = await formatOf(before, encoding);
  const codec = !encoding && format.start === 0 && !isUtf8(before) ? unnamed : format.codec;
  const text = codec.decode(before.subarray(format.start));

  const splices = codec === unnamed ? advising(() => plan(text)) : plan(text);
  checkSplices(splices, text, codec);
  const bytes = applySplices(before, format.start, text, splices, codec);
  checkFits(bytes.length);
  const supplied = [...new Set(splices.map((splice) => splice.text))].join('\n');
  const edited = { changes: splices.length, firstLine: splices[0] && lineCounter(text)(splices[0].start) };
  return [{ bytes, supplied, encoding, idle: bytes.equals(before) }, edited];
}

/** Text that is not ASCII cannot match until the encoding is known, which is the likely cause of a refusal. */
function advising(plan: () => readonly Splice[]): readonly Splice[] {
  try {
    return plan();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.code, `${error.message}\nThe file is not UTF-8, so only ASCII matches. ${encodingAdvice}`);
  }
}

function checkSplices(splices: readonly Splice[], text: string, codec: Codec): void {
  let reached = 0;
  let length = text.length;
  for (const { start, end, text: added } of splices) {
    if (!(Number.isInteger(start) && Number.isInteger(end) && reached <= start && start <= end && end <= text.length)) {
      throw new Failure('invalid_edit', 'Splices must lie within the text, in order, and not overlap.');
    }
    for (const offset of [start, end]) {
      if (splitsPair(text, offset)) {
        throw new Failure('invalid_edit', 'The edit would split a character in two. Include the whole character.');
      }
    }
    // In Shift JIS, CP949, GBK and Big5, a character's second byte can look like ASCII from "@" up, or a digit.
    if (codec === unnamed && text[start - 1] === '\ufffd' && /[\d@-~\ufffd]/.test(text[start] ?? '')) {
      throw encodingNeeded('the edit may start in the middle of a character');
    }
    reached = end;
    length += added.length - (end - start);
  }
  checkFits(length);
}

/** Copies the bytes between the splices, and never encodes them anew. */
function applySplices(
  before: Buffer,
  textStart: number,
  text: string,
  splices: readonly Splice[],
  codec: Codec,
): Buffer {
  const parts = [before.subarray(0, textStart)];
  let rest = before.subarray(textStart);
  let reached = 0;
  let intended = '';
  const advanceTo = (offset: number) => {
    const passed = rest.subarray(0, bytesFor(text.slice(reached, offset), rest, codec));
    rest = rest.subarray(passed.length);
    reached = offset;
    return passed;
  };
  for (const splice of splices) {
    intended += text.slice(reached, splice.start) + splice.text;
    parts.push(advanceTo(splice.start), encodeExactly(codec, splice.text));
    advanceTo(splice.end);
  }
  const after = Buffer.concat([...parts, rest]);
  if (codec.decode(after.subarray(textStart)) === intended + text.slice(reached)) return after;
  const cause = `The bytes around this edit are not valid ${codec.name}, and it would damage them.`;
  throw new Failure('encoding_needed', `${cause} Check the encoding, or replace the whole line.`);
}

/** How many bytes at the start of `bytes` decode to `piece`. */
function bytesFor(piece: string, bytes: Buffer, codec: Codec): number {
  if (codec === utf8 && !piece.includes('\ufffd')) return Buffer.byteLength(piece);
  const usual = codec.encode(piece).length;
  const decoded = (length: number) => codec.decode(bytes.subarray(0, length));
  if (decoded(usual) === piece) return usual;
  // Invalid and private-use bytes do not encode back to their own length, so find the last cut that adds no character.
  const most = Math.min(bytes.length, 4 * piece.length);
  return firstWhere(most + 1, (length) => decoded(length).length > piece.length) - 1;
}
