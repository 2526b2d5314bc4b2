import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventually, openCli } from '../support/cli.js';

const sum = JSON.stringify({ function: 'add', values: [0.1, 0.2] });
const append = { path: 'log.txt', content: 'x', mode: 'append' };

test('a call prints its bare result, or with --json its outcome', async () => {
  const cli = openCli();
  expect(await cli.run(['call', 'calculator', sum])).toEqual({ code: 0, stdout: '0.3\n', stderr: '' });
  expect(await cli.json('call', 'calculator', sum)).toMatchObject({
    code: 0,
    value: { tool: 'calculator', status: 'succeeded', data: { result: 0.3 } },
  });
});

test('"-" reads the arguments from stdin, with or without a BOM', async () => {
  const cli = openCli();
  expect(await cli.run(['call', 'calculator', '-'], { input: `\uFEFF${sum}\r\n` })).toMatchObject({ stdout: '0.3\n' });
  const latin1 = Buffer.from('{"path":"é"}', 'latin1');
  expect(await cli.run(['call', 'workspace__readFile', '-'], { input: latin1 })).toMatchObject({ code: 2 });
});

test('a call that does not succeed exits 1 and says why', async () => {
  const cli = openCli({ config: '[shell]\nenabled = false' });
  const divided = await cli.run(['call', 'calculator', '{"function":"divide","values":[1,0]}']);
  expect(divided).toMatchObject({ code: 1, stdout: expect.stringContaining('Division by zero') });
  const off = await cli.call('workspace__runShell', { command: 'true' });
  expect(off).toMatchObject({ code: 1, value: { error: { message: expect.stringContaining('[shell]') } } });
});

test('without a terminal a change waits, and after approval the same command runs it once', async () => {
  const cli = openCli();
  const waiting = await cli.call('workspace__writeFile', append);
  const { id } = waiting.value;
  expect(waiting).toMatchObject({ code: 3, value: { status: 'awaiting_approval' } });
  expect(await cli.call('workspace__writeFile', append)).toMatchObject({ code: 3, value: { id } });
  expect((await cli.json('approvals')).value).toMatchObject([{ id, tool: 'workspace__writeFile' }]);
  expect((await cli.run(['approvals'])).stdout).toContain('│ +x');

  expect(await cli.json('approve', id.slice(-6))).toMatchObject({ code: 0, value: { id, decision: 'approve' } });
  expect(cli.has('log.txt')).toBe(false);
  expect(await cli.call('workspace__writeFile', append)).toMatchObject({ code: 0, value: { id } });
  expect(await cli.call('workspace__writeFile', append)).toMatchObject({ code: 3 });
  expect(cli.read('log.txt')).toBe('x');
});

test('a denial carries its reason to the caller, and the first answer stands', async () => {
  const cli = openCli();
  const { id } = (await cli.call('workspace__writeFile', append)).value;
  expect(await cli.run(['deny', id, '--reason', 'Use the database.'])).toMatchObject({ code: 0 });
  expect(await cli.json('approve', id)).toMatchObject({ code: 1, value: { error: { code: 'not_waiting' } } });
  expect(await cli.call('workspace__writeFile', append)).toMatchObject({
    code: 1,
    value: { status: 'denied', error: { message: expect.stringContaining('Use the database.') } },
  });
});

test("--always lasts for the workspace's session, and reaches no other workspace of the same name", async () => {
  const cli = openCli();
  const command = { command: 'ls' };
  await cli.run(['approve', (await cli.call('workspace__runShell', command)).value.id, '--always']);
  expect((await cli.call('workspace__runShell', command)).code).toBe(0);
  expect((await cli.call('workspace__runShell', { command: 'ls -a' })).code).toBe(0);

  const other = join(cli.root, 'other', 'shop');
  mkdirSync(other, { recursive: true });
  expect((await cli.call('workspace__runShell', command, '--workspace', other)).code).toBe(3);
});

test('the same key gives the stored outcome, and runs nothing', async () => {
  const cli = openCli();
  const first = await cli.call('workspace__writeFile', append, '--autonomy', 'yolo', '--key', 'k');
  expect(await cli.call('workspace__writeFile', append, '--autonomy', 'yolo', '--key', 'k')).toEqual(first);
  expect(cli.read('log.txt')).toBe('x');
});

test('halt denies calls until resume, and works while the config is broken', async () => {
  const cli = openCli({ config: 'not toml' });
  expect(await cli.json('halt')).toEqual({ code: 0, value: { halted: true } });
  writeFileSync(join(cli.home, 'config.toml'), '');
  expect(await cli.json('call', 'calculator', sum)).toMatchObject({ code: 1, value: { status: 'denied' } });
  await cli.run(['resume']);
  expect((await cli.json('call', 'calculator', sum)).code).toBe(0);
});

test('an interrupt cancels the running call, and the outcome says so', async () => {
  const cli = openCli();
  const command = JSON.stringify({ command: 'touch started; sleep 60' });
  const { child, done } = cli.start(['call', 'workspace__runShell', command, '--autonomy', 'full', '--json']);
  await eventually(() => cli.has('started'));
  child.kill('SIGINT');
  const { code, stdout } = await done;
  expect({ code, status: JSON.parse(stdout).status }).toEqual({ code: 1, status: 'cancelled' });
});

test.each([
  ['call', 'calculator', sum],
  ['trace', 'list'],
  ['trace', 'export'],
])('a reader that has left is no error for %s %s', async (...args) => {
  const cli = openCli();
  await cli.run(['call', 'calculator', sum]);
  const { child, done } = cli.start(args);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});

describe('bad usage exits 2, with one JSON value under --json', () => {
  test.each([
    [[], /command/],
    [['aprove', 'x'], /Did you mean approve/],
    [['call'], /missing required argument/],
    [['call', 'calculator', '{function:'], /not JSON/],
    [['call', 'calculator', sum, '--autonomy', 'ful'], /Did you mean "full"/],
    [['call', 'calculator', sum, '--workspace', 'nowhere'], /nowhere/],
    [['call', 'calculator', sum, '--config', 'nothing.toml'], /no config file/],
    [['call', 'calculator', sum, '--key', ''], /must not be empty/],
    [['trace', 'list', '--limit', 'ten'], /whole number/],
  ])('%j', async (args, message) => {
    const cli = openCli();
    expect(await cli.run(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(await cli.json(...args)).toMatchObject({
      code: 2,
      value: { error: { message: expect.stringMatching(message) } },
    });
  });
});
