import assert from 'node:assert/strict';
import { connect, programsIn } from '../sides/mcp.js';
import { outputOf } from '../sides/program.js';
import { takeTurns } from '../take-turns.js';

const bare = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--unshare-all', '--die-with-parent'];

export default async function* shell({ folder }) {
  if (process.platform !== 'linux') return yield { note: 'The shell suite needs bubblewrap, and was skipped.' };
  const { workspace, toolwarden } = programsIn(folder);
  // A repository has protected files, and each costs a mount.
  await outputOf('git', ['init', '--quiet'], workspace);
  const server = await connect(toolwarden('mcp'));
  const run = (command) => server.call('workspace__runShell', { command });
  // Only in a sandbox of its own is a command's parent process 1.
  assert.match((await run('echo $PPID')).text, /^1\n/);

  const sides = {
    async ours() {
      const { text } = await run('true');
      return () => assert.equal(text, '[exit code 0]');
    },
    async peer() {
      const output = await outputOf('bwrap', [...bare, 'true']);
      return () => assert.equal(output.length, 0);
    },
  };
  const times = await takeTurns(sides, { turns: 20, perTurn: 10 });
  yield { work: '`true` in the sandbox', unit: 'ms', ...times, against: 'Bare bubblewrap', ratio: 2 };
  await server.close();
}
