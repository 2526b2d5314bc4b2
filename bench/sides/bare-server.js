// The framework and the MCP SDK with nothing of ours on top. It is run as a program, and prints its address.
import { serve } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { emptyTool } from './empty-tool.js';

const mcp = createMcpHandler(() => {
  const server = new McpServer({ name: 'bare', version: '1.0.0' });
  server.registerTool('empty', { description: emptyTool.description, inputSchema: emptyTool.schema }, (input) => ({
    content: [{ type: 'text', text: emptyTool.answer(input) }],
  }));
  return server;
});

const app = new Hono()
  .post('/echo', async (context) => context.json(await context.req.json()))
  .post('/mcp', async (context) => mcp.fetch(context.req.raw, { parsedBody: await context.req.json() }));

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) =>
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}` })),
);
