import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { bin } from './cli.js';

export const eras = { 2025: 'legacy', 2026: { pin: '2026-07-28' } };

/** The official client, connected to `toolwarden mcp` on the folders of an `openCli`. `onForm` gives it elicitation. */
export async function connect(cli, { era = 2025, args = [], onForm } = {}) {
  const client = new Client(
    { name: 'test', version: '1.0.0' },
    { capabilities: onForm ? { elicitation: {} } : {}, versionNegotiation: { mode: eras[era] } },
  );
  if (onForm) client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => onForm(params, mcpReq.signal));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bin, 'mcp', ...args],
    cwd: cli.workspace,
    env: cli.env,
    stderr: 'ignore',
  });
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function call(name, input, { key, ...options } = {}) {
    const _meta = key === undefined ? undefined : { 'toolwarden/key': key };
    return summarise(await client.callTool({ name, arguments: input, _meta }, options));
  }
  return { client, call, pid: transport.pid };
}

export function summarise({ content, isError, _meta }) {
  const extras = ['id', 'status', 'code', 'data'].map((name) => [name, _meta[`toolwarden/${name}`]]);
  return { isError, text: content[0]?.text, ...Object.fromEntries(extras) };
}

/** Speaks JSON-RPC by hand, for what the official client would never send. */
export function connectRaw(cli, args = []) {
  const server = cli.start(['mcp', ...args]);
  const waiting = new Map();
  let unread = '';
  let lastId = 0;
  server.child.stdout.on('data', (text) => {
    const lines = (unread + text).split('\n');
    unread = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) waiting.get(message.id)?.(message);
  });

  function request(method, params) {
    const id = ++lastId;
    server.type(`${JSON.stringify({ method, params, jsonrpc: '2.0', id })}\n`);
    return new Promise((resolve) => waiting.set(id, resolve));
  }
  const clientInfo = { name: 'test', version: '1.0.0' };
  const initialize = () => request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  return { ...server, request, initialize };
}
