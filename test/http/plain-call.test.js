import { expect, test } from 'vitest';
import { openServer } from '../support/server.js';

const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

test.each([
  ['2025-11-25', {}],
  ['2026-07-28', envelope],
])("a plain call of %s gets the SDK's own answer, whatever is wrong with it", async (version, meta) => {
  const { agent } = await openServer();

  async function answer(type, { headers, params, more }) {
    const { status, body } = await agent(
      'POST /mcp',
      {
        ...{ jsonrpc: '2.0', id: 7, method: 'tools/call' },
        params: { name: 'calculator', arguments: { function: 'abs', x: -1 }, _meta: { ...meta, ...more }, ...params },
      },
      {
        ...{ 'content-type': type, accept: 'application/json, text/event-stream' },
        ...{ 'mcp-protocol-version': version, 'mcp-method': 'tools/call', 'mcp-name': 'calculator', ...headers },
      },
    );
    const message = typeof body === 'string' ? JSON.parse(/^data: (.*)/m.exec(body)[1]) : body;
    delete message.result?._meta['toolwarden/id'];
    return { status, message };
  }

  for (const change of [
    {},
    ...[{ accept: 'application/json' }, { 'mcp-name': 'other' }, { 'mcp-method': 'ping' }].map((headers) => ({
      headers,
    })),
    { headers: { 'mcp-protocol-version': '1999-01-01' } },
    ...[undefined, null, [], { x: 'one' }].map((input) => ({ params: { arguments: input } })),
    ...[{ name: 1 }, { _meta: undefined }, { _meta: envelope }].map((params) => ({ params })),
    ...['k', 1, {}].map((key) => ({ more: { 'toolwarden/key': key } })),
    ...[undefined, 1].map((value) => ({ more: { 'io.modelcontextprotocol/clientCapabilities': value } })),
    { more: { 'io.modelcontextprotocol/clientInfo': {} } },
  ]) {
    // With a charset, a call is no longer plain.
    const fromSdk = await answer('application/json; charset=utf-8', change);
    expect(await answer('application/json', change), JSON.stringify(change)).toEqual(fromSdk);
  }
});
