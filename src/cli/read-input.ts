import { isUtf8 } from 'node:buffer';
import { Failure } from '../contract/failure.ts';

const largestInput = 64 * 2 ** 20;

/** All of stdin, without a byte order mark. */
export async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > largestInput) throw new Failure('usage', 'The input is over 64 MiB. Send it in smaller parts.');
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes)) throw new Failure('usage', 'The input is not UTF-8. Save it as UTF-8, and send it again.');
  return new TextDecoder().decode(bytes);
}
