import type { WebReply } from '../contract/network.ts';

type Body = Pick<WebReply, 'body' | 'headers'>;

const textTypes = /^text\/|json|xml|javascript|ecmascript|yaml|csv|urlencoded|graphql/;
const binaryTypes = /^(?:image|audio|video|font)\/|pdf|zip|officedocument|protobuf|wasm/;

export const mediaTypeOf = ({ headers }: Body) => headers['content-type']?.split(/[;,]/)[0]?.trim().toLowerCase() ?? '';

/** A body as text, in the charset that the HTML standard gives it. Nothing, if it is binary. */
export async function textOfBody(reply: Body): Promise<string | undefined> {
  const type = mediaTypeOf(reply);
  if (binaryTypes.test(type) && !type.endsWith('+xml')) return undefined;
  const { decodeBuffer } = await import('encoding-sniffer');
  const text = decodeBuffer(Buffer.from(reply.body.buffer, reply.body.byteOffset, reply.body.length), {
    defaultEncoding: 'utf-8',
    transportLayerEncodingLabel: charsetOf(reply),
    // Only markup can name its own charset. JSON that quotes a <meta> tag does not.
    maxBytes: type === '' || /html|xml/.test(type) ? 1024 : 3,
  });
  return textTypes.test(type) || !text.includes('\0') ? text : undefined;
}

export const charsetOf = ({ headers }: Body) => /charset=["']?([\w.:-]+)/i.exec(headers['content-type'] ?? '')?.[1];
