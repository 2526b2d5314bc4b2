import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, programsIn } from '../sides/mcp.js';
import { outputOf } from '../sides/program.js';
import { takeTurns } from '../take-turns.js';

export default async function* start({ folder }) {
  const { workspace, toolwarden, filesystemServer } = programsIn(folder);
  const [path, script] = [join(workspace, 'note.txt'), join(folder, 'bare.cjs')];
  writeFileSync(path, 'hello\n');
  writeFileSync(script, "require('node:fs').writeSync(1, 'hello');");

  const overMcp = (args, tool) => async () => {
    const server = await connect(args);
    const { text } = await server.call(tool, { path });
    return () => server.close().then(() => assert.match(text, /hello/));
  };
  const toExit = (args) => async () => {
    const output = await outputOf(process.execPath, args);
    return () => assert.match(output.toString(), /hello/);
  };
  const sides = {
    bare: toExit([script]),
    peer: overMcp(filesystemServer, 'read_text_file'),
    mcp: overMcp(toolwarden('mcp'), 'workspace__readFile'),
    cli: toExit(toolwarden('call', 'workspace__readFile', JSON.stringify({ path }))),
  };
  const { bare, peer, mcp, cli } = await takeTurns(sides, { turns: 21 });

  const row = { unit: 'ms', peer: peer - bare, against: 'Filesystem server', ratio: 1 / 2 };
  yield { ...row, work: 'Start to first result, MCP', ours: mcp - bare };
  yield { ...row, work: 'Start to exit, `toolwarden call`', ours: cli - bare };
  yield { note: `Starts are given above bare Node's, which took ${Math.round(bare)} ms.` };
}
