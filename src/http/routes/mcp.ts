import { createMcpHandler } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { createCancellations } from '../../mcp/cancellations.ts';
import { openDoor } from '../../mcp/door.ts';
import { remembering } from '../../runtime/remembering.ts';
import type { Agents } from '../agents.ts';
import { type Route, route } from '../route.ts';
import { largestCall, sizeOf } from './calls.ts';

export function mcpRoutes(agents: Agents, log: (message: string) => void): Route[] {
  const handlerFor = remembering((name: string) => {
    const cancellations = createCancellations();
    // No forms: whoever holds an agent token could answer one.
    const door = openDoor({ session: agents(name).session(), cancellations, log });
    return { cancellations, handler: createMcpHandler(door.createServer) };
  });

  const post = route({
    method: 'post',
    path: '/mcp',
    role: 'agent',
    summary: 'MCP over Streamable HTTP',
    body: z.union([z.looseObject({}), z.array(z.looseObject({})).max(100)]),
    largestBody: largestCall,
    replies: { 200: 'JSON-RPC, as JSON or as an event stream', 202: 'A notification was taken' },
    async handle({ body, bearer, context }) {
      const { cancellations, handler } = handlerFor(bearer.name);
      if (!Array.isArray(body) && body.method === 'notifications/cancelled')
        cancellations.cancel(Object(body.params).requestId);
      // A cancellation must get through to a token that is at its limit.
      const isCall = Array.isArray(body) || body.method === 'tools/call';
      if (isCall) context.env.outgoing.once('close', agents(bearer.name).hold(sizeOf(context, body)));
      return handler.fetch(context.req.raw, { parsedBody: body });
    },
  });
  return [post];
}
