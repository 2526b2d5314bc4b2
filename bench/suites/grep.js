import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { connect, programsIn } from '../sides/mcp.js';
import { outputOf } from '../sides/program.js';
import { takeTurns } from '../take-turns.js';

const queries = { 'a rare name': 'class SqliteSaver', 'a common pattern': String.raw`throw new \w+Error` };

/** The installed peers stand for a large repository. Both sides use the same build of ripgrep. */
export default async function* grep({ folder }) {
  const { workspace, toolwarden } = programsIn(folder);
  cpSync(join(import.meta.dirname, '../node_modules'), workspace, { recursive: true });
  const server = await connect(toolwarden('mcp'));
  const rg = (...flags) => outputOf(rgPath, ['--no-config', '--hidden', '--no-require-git', ...flags, '.'], workspace);
  const countLines = (output) => output.toString().split('\n').length - 1;
  const files = countLines(await rg('--files')).toLocaleString('en');

  for (const [kind, query] of Object.entries(queries)) {
    // Like ours, it leaves out the bulk of long lines, which in source maps run to megabytes.
    const search = () => rg('--line-number', '--max-columns=400', '--max-columns-preview', query);
    const expected = countLines(await search());
    const sides = {
      async ours() {
        const { data } = await server.call('workspace__grepFiles', { query });
        return () => assert.deepEqual([data.total, data.matches.length], [expected, Math.min(expected, 100)]);
      },
      async peer() {
        const output = await search();
        return () => assert.equal(countLines(output), expected);
      },
    };
    const times = await takeTurns(sides, { turns: 15 });
    yield { work: `Grep ${files} files for ${kind}`, unit: 'ms', ...times, against: '`rg`', ratio: 2 };
  }
  await server.close();
}
