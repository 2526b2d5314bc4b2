import assert from 'node:assert/strict';
import { join } from 'node:path';
import { emptyTool } from '../sides/empty-tool.js';
import { calculation, overRest, serveBare, serveIn } from '../sides/http.js';
import { openLibrary } from '../sides/library.js';
import { atOnce, takeTurns } from '../take-turns.js';

export default async function* server({ folder }) {
  const [ours, bare] = [await serveIn(join(folder, 'served')), await serveBare()];
  const { runtime } = await openLibrary(join(folder, 'library'));
  const row = { unit: 'ms', ratio: 1.5 };

  const sides = {
    rest: overRest(ours),
    library: calculation(runtime.session({ autonomy: 'full' }).call),
    async echo() {
      const body = { tool: 'calculator', arguments: { function: 'abs', x: -1 } };
      const text = await bare.post('/echo', body);
      return () => assert.deepEqual(JSON.parse(text), body);
    },
  };
  const crowd = Object.fromEntries(Object.entries(sides).map(([name, side]) => [name, atOnce(64, side)]));
  for (const [work, { rest, library, echo }] of [
    ['A REST call', await takeTurns(sides, { turns: 80, perTurn: 50 })],
    ['64 REST calls at once', await takeTurns(crowd, { turns: 80 })],
  ]) {
    yield { ...row, work, ours: rest, peer: library + echo, against: "The library's call and Hono's echo" };
  }

  for (const era of [2025, 2026]) {
    const peer = async () => {
      const text = await overMcp(bare, era, 'empty', { serial: 1 });
      return () => assert.ok(text.includes(emptyTool.answer({ serial: 1 })), text);
    };
    const call = calculation((tool, input) => overMcp(ours, era, tool, input));
    const times = await takeTurns({ ours: call, peer }, { turns: 40, perTurn: 50 });
    yield { ...row, work: `A call over /mcp (${era})`, ...times, against: "A bare SDK server's empty tool" };
  }
  await Promise.all([ours.close(), bare.close(), runtime.close()]);
}

function overMcp({ post }, era, name, input) {
  const version = era === 2025 ? '2025-11-25' : '2026-07-28';
  const _meta =
    era === 2025
      ? undefined
      : { 'io.modelcontextprotocol/protocolVersion': version, 'io.modelcontextprotocol/clientCapabilities': {} };
  return post(
    '/mcp',
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input, _meta } },
    {
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': version,
      'mcp-method': 'tools/call',
      'mcp-name': name,
    },
  );
}
