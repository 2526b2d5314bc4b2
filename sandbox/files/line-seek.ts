import { setImmediate } from 'node:timers/promises';
import { mebibyte, type Source } from './source.ts';

/** A position in a file, and the number of the line that it is in. */
export interface Mark {
  position: number;
  line: number;
}

export interface LineSeeker {
  /** Goes to the start of a line, or to the end of the file if that comes first. */
  seek(line: number): Promise<Mark>;
  countLines(): Promise<number>;
}

const chunkLength = mebibyte / 4;
const chunksPerTurn = 16;

/** Where the next line starts, or -1. `bytes` starts on a code unit, and a newline only counts on one too. */
export function afterNewline(bytes: Buffer, from: number, newline: Buffer): number {
  // Looking for a number is several times faster than looking for a buffer of one byte.
  let at = bytes.indexOf(newline.length === 1 ? (newline[0] ?? 0) : newline, from);
  while (at !== -1 && at % newline.length !== 0) at = bytes.indexOf(newline, at + 1);
  return at === -1 ? -1 : at + newline.length;
}

/** Remembers a mark for each chunk that it has passed, so that no part of a file is scanned twice. */
export function lineSeeker(source: Source, start: number, newline: Buffer, signal: AbortSignal): LineSeeker {
  const first = { position: start, line: 1 };
  const marks: Mark[] = [];
  const scratch = Buffer.allocUnsafe(Math.min(chunkLength, source.size));

  async function seek(target: number): Promise<Mark> {
    let { position, line } = marks.findLast((mark) => mark.line < target) ?? first;
    for (let chunks = 1; line < target && position < source.size; chunks++) {
      const chunk = source.read(position, chunkLength, scratch);
      for (let at = afterNewline(chunk, 0, newline); at !== -1; at = afterNewline(chunk, at, newline)) {
        if (++line === target) return { position: position + at, line };
      }
      position += chunk.length;
      if (position > (marks.at(-1)?.position ?? 0)) marks.push({ position, line });
      if (chunks % chunksPerTurn === 0) {
        await setImmediate();
        signal.throwIfAborted();
      }
    }
    return { position, line };
  }

  async function countLines(): Promise<number> {
    const { line } = await seek(Number.POSITIVE_INFINITY);
    const finished =
      source.size <= start || source.read(Math.max(0, source.size - newline.length), newline.length).equals(newline);
    return finished ? line - 1 : line;
  }

  return { seek, countLines };
}
