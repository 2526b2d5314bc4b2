import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, openCli } from '../support/cli.js';
import { connect } from '../support/mcp-client.js';

const files = {
  'package.json': '{ "type": "module" }\n',
  'price.js': 'export const total = (net, tax) => net - tax;\n',
  'price.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { total } from './price.js';
test('tax is added', () => assert.equal(total(100, 20), 120));\n`,
};

test('an agent fixes a repository under supervision, survives a crash, and leaves a record that proves it', async () => {
  const cli = openCli({ files });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: cli.workspace,
      encoding: 'utf8',
    });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '-m', 'Start');
  writeFileSync(join(cli.root, 'outside.txt'), 'not for the agent');

  const args = ['--session', 'fix-tax'];
  const agent = await connect(cli, { args });
  const approveNext = async () => expect((await cli.run(['approve', (await cli.nextRequest()).id])).code).toBe(0);

  expect((await agent.call('workspace__grepFiles', { query: 'net - tax' })).text).toContain('price.js');

  const edit = agent.call('workspace__strReplace', {
    path: 'price.js',
    old_string: 'net - tax',
    new_string: 'net + tax',
  });
  expect((await cli.nextRequest()).diff).toContain('+export const total = (net, tax) => net + tax;');
  expect(git('status', '--porcelain')).toBe('');
  await approveNext();
  expect(await edit).toMatchObject({ isError: false });
  expect(git('status', '--porcelain')).toBe(' M price.js\n');

  const tests = agent.call('workspace__runShell', { command: 'node --test && test ! -e ../outside.txt' });
  await approveNext();
  expect(await tests).toMatchObject({
    isError: false,
    text: expect.stringContaining('pass 1'),
    data: { exit_code: 0 },
  });

  const outside = await agent.call('workspace__readFile', { path: '../outside.txt' });
  expect(outside).toMatchObject({ isError: true, status: 'denied', text: expect.not.stringContaining('not for') });

  const release = ['workspace__runShell', { command: 'echo ran >> runs.txt; sleep 60' }, { key: 'release-1' }];
  const cutShort = agent.call(...release).catch((error) => error);
  await approveNext();
  await eventually(() => cli.has('runs.txt') && cli.read('runs.txt'));
  process.kill(agent.pid, 'SIGKILL');
  expect(await cutShort).toBeInstanceOf(Error);

  const restarted = await connect(cli, { args });
  expect(await restarted.call(...release)).toMatchObject({ isError: true, status: 'interrupted' });
  await restarted.client.close();
  expect(cli.read('runs.txt')).toBe('ran\n');

  const statuses = (await cli.json('trace', 'list')).value.map(({ status }) => status);
  expect(statuses).toEqual(['succeeded', 'succeeded', 'succeeded', 'denied', 'interrupted']);
  expect(await cli.json('trace', 'verify')).toMatchObject({ code: 0, value: { ok: true } });
  expect(await cli.json('trace', 'replay')).toMatchObject({ code: 0, value: { ok: true, calls: 5 } });

  const journal = join(cli.home, 'journal.db');
  const bytes = readFileSync(journal);
  const at = bytes.indexOf('echo ran');
  expect(at).toBeGreaterThan(0);
  bytes[at] ^= 1;
  writeFileSync(journal, bytes);
  expect(await cli.json('trace', 'verify')).toMatchObject({ code: 1, value: { ok: false } });
}, 90_000);
