import type { IncomingMessage } from 'node:http';
import { Failure, messageOf } from '../contract/failure.ts';

/** Of one token's bodies that are still arriving. */
const mostBytesArriving = 128 * 2 ** 20;

/** Gives a reader for one token. It refuses a body that says it is too large at once, and any other as soon as it is. */
export function jsonReader() {
  let arriving = 0;

  return async (request: IncomingMessage, limit: number): Promise<{ json: unknown; size: number }> => {
    const tooLarge = () =>
      new Failure('too_large', `This request's body may be ${limit / 2 ** 20} MiB at most. Send less.`);
    if (Number(request.headers['content-length']) > limit) throw tooLarge();

    const chunks: Buffer[] = [];
    let size = 0;
    await new Promise((resolve, reject) => {
      const drop = () => {
        request.off('data', take);
        arriving -= size;
        size = 0;
      };
      const refuse = (failure: Failure) => {
        drop();
        chunks.length = 0;
        reject(failure);
      };
      function take(chunk: Buffer): void {
        chunks.push(chunk);
        size += chunk.length;
        arriving += chunk.length;
        if (size > limit) refuse(tooLarge());
        else if (arriving > mostBytesArriving)
          refuse(
            new Failure('too_many_requests', 'This token is sending too much at once. Send a few bodies at a time.'),
          );
      }
      request.on('data', take).on('end', () => resolve(drop()));
      request.on('error', () => refuse(new Failure('invalid_input', 'The body broke off. Send it again.')));
    });
    const bytes = Buffer.concat(chunks.splice(0));
    return { json: parse(bytes), size: bytes.length };
  };
}

export type JsonReader = ReturnType<typeof jsonReader>;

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
