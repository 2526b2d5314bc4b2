import { Transform } from 'node:stream';

type RequestId = string | number;

const newline = 0x0a;
const edgeLength = 256;

// A message's own id stands before its params or after them, so only the two ends of a line are needed to find it.
const id = String.raw`"id"\s*:\s*(-?\d+|"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")`;
const leadingId = new RegExp(String.raw`^\s*\{[^{]*?${id}`, 'u');
const trailingId = new RegExp(String.raw`${id}[^}]*\}\s*$`, 'u');

/**
 * Passes lines on, but no more than `limit` bytes of each. The SDK ends the connection when its buffer overflows,
 * whereas it skips a line that was cut short, as it does any line that is not JSON.
 */
export function limitLines(limit: number, onCut: (id: RequestId | undefined) => void): Transform {
  let length = 0;
  let head = '';
  let tail = '';

  function take(part: Buffer, into: Transform): void {
    if (length < edgeLength) head += part.toString('utf8', 0, edgeLength);
    length += part.length;
    if (length <= limit) into.push(part);
    if (length > limit - edgeLength) tail = (tail + part.subarray(-edgeLength).toString()).slice(-edgeLength);
    if (part.at(-1) !== newline) return;

    if (length > limit) {
      // The mark spoils even a line that lost no more than its line end.
      into.push('!\n');
      const written = (leadingId.exec(head) ?? trailingId.exec(tail))?.[1];
      onCut(written?.startsWith('"') ? JSON.parse(written) : written && Number(written));
    }
    length = 0;
    head = '';
    tail = '';
  }

  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(newline, start) + 1 || chunk.length;
        take(chunk.subarray(start, end), this);
        start = end;
      }
      done();
    },
  });
}
