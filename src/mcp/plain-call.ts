import type { IncomingHttpHeaders } from 'node:http';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isSpecType,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { type Door, serverInfo, type ToolRequest } from './door.ts';

/*
 * Over HTTP the SDK builds a server, a transport and streams for every request, which costs more than the call does.
 * A flawless `tools/call` that wants only its result needs none of them. Anything else is left to the SDK.
 */

const modernVersion = '2026-07-28';
const key = { 'toolwarden/key': z.string().optional() };

const callWith = <Meta extends z.ZodType>(_meta: Meta) =>
  z.strictObject({
    jsonrpc: z.literal('2.0'),
    id: z.union([z.int(), z.string()]),
    method: z.literal('tools/call'),
    params: z.strictObject({ name: z.string(), arguments: z.record(z.string(), z.unknown()).optional(), _meta }),
  });

const plainCalls = {
  legacy: callWith(z.strictObject(key).optional()),
  modern: callWith(
    z.strictObject({
      ...key,
      [PROTOCOL_VERSION_META_KEY]: z.literal(modernVersion),
      [CLIENT_CAPABILITIES_META_KEY]: z.custom(isSpecType.ClientCapabilities),
      [CLIENT_INFO_META_KEY]: z.custom(isSpecType.Implementation).optional(),
    }),
  ),
};

export function readPlainCall(headers: IncomingHttpHeaders, body: unknown): ToolRequest | undefined {
  const { accept = '', 'content-type': type, 'mcp-protocol-version': version } = headers;
  const era = version === modernVersion ? 'modern' : 'legacy';
  const { data } = plainCalls[era].safeParse(body);
  if (!data || type !== 'application/json' || !accept.includes(type) || !accept.includes('text/event-stream')) return;
  const { id, method, params } = data;
  const isAgreed =
    era === 'modern'
      ? headers['mcp-method'] === method && headers['mcp-name'] === params.name
      : SUPPORTED_PROTOCOL_VERSIONS.includes(String(version));
  return isAgreed ? { era, id, params, key: params._meta?.['toolwarden/key'] } : undefined;
}

export async function answerPlainCall(door: Door, request: ToolRequest, signal: AbortSignal) {
  const result = await door.call(request, signal);
  const modern = request.era === 'modern' && {
    resultType: 'complete',
    _meta: { ...result._meta, [SERVER_INFO_META_KEY]: serverInfo },
  };
  return { jsonrpc: '2.0', id: request.id, result: { ...result, ...modern } };
}
