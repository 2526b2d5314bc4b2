import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { Failure } from '../../src/contract/failure.ts';

const decoders = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export const acceptedEncodings = 'gzip, deflate, br';
const mostLayers = 2;

/** Decompresses as it reads, and stops at the limit, so neither a bomb nor an endless body can take more than that. */
export async function readBody(
  raw: Readable,
  encoding: string,
  limit: number,
): Promise<{ body: Buffer; cut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decoded(raw, encoding)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return { body: Buffer.concat(chunks, Math.min(size, limit)), cut: size > limit };
}

function decoded(raw: Readable, encoding: string): Readable {
  // Servers put all sorts in this header, such as "none" or a charset, and browsers pass over what they do not know.
  const layers = encoding.split(',').flatMap((name) => decoders.get(name.trim().toLowerCase()) ?? []);
  if (layers.length > mostLayers || /zstd/i.test(encoding)) {
    raw.on('error', () => {}).destroy();
    throw new Failure(
      'bad_reply',
      `The reply is packed as "${encoding.slice(0, 40)}", which cannot be read. Try another source.`,
    );
  }
  return layers.reduceRight<Readable>((source, decoder) => pipeline(source, decoder(), () => {}), raw);
}
