import type { IncomingMessage } from 'node:http';
import { Failure, messageOf } from '../contract/failure.ts';

/** Refuses a body that says it is too large before reading it, and any other as soon as it is. */
export function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const tooLarge = () =>
    new Failure('too_large', `This request's body may be ${limit / 2 ** 20} MiB at most. Send less.`);
  if (Number(request.headers['content-length']) > limit) return Promise.reject(tooLarge());

  return new Promise<Buffer>((resolve, reject) => {
    let chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) return void chunks.push(chunk);
      chunks = [];
      reject(tooLarge());
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new Failure('invalid_input', 'The body broke off. Send it again.')));
  }).then(parse);
}

function parse(bytes: Buffer): unknown {
  try {
    return bytes.length === 0 ? {} : JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Failure(
      'invalid_input',
      `The body is not JSON in UTF-8: ${messageOf(error).replace(/, ["'.].*/s, '')}. Send one object.`,
    );
  }
}
