import { PassThrough } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { defineTool } from '../../src/index.ts';
import { eventually, makeRepository, openShell, placeWithUser, setEnv, sleeper } from './open-shell.js';

describe.each(['auto', 'external'])('with sandbox = "%s"', (sandbox) => {
  const open = (options) =>
    openShell({ ...options, config: { shell: { sandbox, ...options?.shell } }, shell: undefined });

  test('a command gives its exit code, stdout and stderr, and one that fails keeps its output', async () => {
    const { run } = await open();
    expect(await run('echo out; echo err >&2')).toMatchObject({
      status: 'succeeded',
      text: 'out\n[stderr]\nerr\n[exit code 0]',
      data: { exit_code: 0 },
    });
    const failed = await run('echo partial; exit 3');
    expect(failed).toMatchObject({ status: 'failed', error: { code: 'nonzero_exit' }, data: { exit_code: 3 } });
    expect(failed.text).toMatch(/exit code 3[\s\S]*partial/);
    expect(await run('kill -9 $$')).toMatchObject({ status: 'failed', data: { exit_code: 137 } });
    expect(await run('echo "open')).toMatchObject({ status: 'failed', data: { exit_code: 2 } });
  });

  test('a command starts in its cwd, and a cwd that is no folder is named', async () => {
    const { ok, run, workspace } = await open({ files: { 'two words/a.txt': '' } });
    expect(await ok('pwd', { cwd: 'two words' })).toBe(workspace.path('two words'));
    expect(await run('pwd', { cwd: 'nowhere' })).toMatchObject({ error: { code: 'not_found' } });
    expect(await run('pwd', { cwd: '..' })).toMatchObject({ status: 'denied' });
  });

  test('no stdin, terminal, pager or editor can make a command hang', async () => {
    const place = placeWithUser({ 'a.txt': 'a' });
    makeRepository(place.workspace);
    setEnv({ EDITOR: 'vi', PAGER: 'less' });
    const { ok, run } = await open({ place, shell: { env: ['EDITOR', 'PAGER'] } });
    expect(await ok('read n; echo got:$n; cat')).toBe('got:');
    expect(await run('read n </dev/tty')).toMatchObject({ error: { code: 'nonzero_exit' } });
    expect(await ok('git -p log --format=%s')).toBe('First');
    expect((await run('echo b >a.txt; git commit -a')).text).toContain('empty commit message');
  });

  test('/dev/stdout and /dev/stderr can be written to by name', async () => {
    const { ok } = await open();
    expect(await ok('echo both | tee /dev/stderr >/dev/stdout')).toBe('both\n[stderr]\nboth');
  });

  test('a character that is split over two writes arrives whole', async () => {
    const { ok } = await open();
    expect(await ok(String.raw`printf '\xec\x99'; sleep 0.05; printf '\x84\xeb\xa3\x8c'`)).toBe('완료');
  });

  test('a command longer than the system allows in an argument runs', async () => {
    const { ok } = await open();
    expect(await ok(`wc -c <<'END'\n${'é'.repeat(100_000)}\nEND`)).toBe('200001');
  });

  test('a timeout keeps the output so far and kills the whole tree, however it hides', async () => {
    const { run } = await open();
    const { command, count } = sleeper();
    const hiding = `(${command}) & (setsid ${command} >/dev/null 2>&1 &); (trap '' TERM; ${command}) &`;
    const outcome = await run(`echo start; ${hiding} wait`, { timeout: 1.5 });
    expect(outcome.status).toBe('timed_out');
    expect(outcome.text).toContain('start');
    expect(count()).toBe(0);
  });

  test('cancelling lets a command tidy up, and spares its neighbour', async () => {
    const { run, workspace } = await open();
    const cancel = new AbortController();
    const neighbour = run('until [ -e go ]; do sleep 0.02; done; echo spared');
    const cancelled = run(`trap ': >tidied' TERM; touch begun; sleep 600 & wait`, {}, { signal: cancel.signal });
    await eventually(() => expect(workspace.has('begun')).toBe(true));
    cancel.abort();
    expect((await cancelled).status).toBe('cancelled');
    expect(workspace.has('tidied')).toBe(true);
    workspace.write({ go: '' });
    expect((await neighbour).text).toContain('spared');
  });

  test('only allowed variables reach a command, and a key is in neither result nor journal', async () => {
    setEnv({ FAL_API_KEY: 'fal-0123456789', SHOP_MODE: 'demo' });
    const { ok, runtime } = await open({ shell: { env: ['SHOP_MODE'] } });
    const listed = await ok('env');
    const journal = new PassThrough();
    const exported = readAll(journal);
    await runtime.trace.export(journal);
    journal.end();
    expect(listed).toContain('SHOP_MODE=demo');
    expect(await exported).toContain('SHOP_MODE');
    expect(listed + (await exported)).not.toContain('fal-0123456789');
  });

  test('many commands at once each get their own output', async () => {
    const { ok } = await open();
    const numbers = Array.from({ length: 12 }, (_, index) => String(index));
    expect(await Promise.all(numbers.map((number) => ok(`echo ${number}`)))).toEqual(numbers);
  });
});

test('output of any size keeps its head and its tail', async () => {
  const { run } = await openShell();
  const { text, data } = await run('echo first; yes | head -c 300000000; echo last');
  expect(text).toMatch(/^first\n/);
  expect(text).toMatch(/last\n\[exit code 0\]$/);
  expect(data).toEqual({ exit_code: 0 });
});

test("a host's tool can run what it declared, where it declared it, and nothing else", async () => {
  const build = defineTool({
    name: 'build',
    description: 'Build the shop.',
    input: z.strictObject({ command: z.string(), cwd: z.string().optional() }),
    effects: () => ['a', 'b'].map((path) => ({ kind: 'shell.run', command: 'ls', path })),
    run: async ({ command, cwd }, { shell }) => ({ data: (await shell.run(command, { cwd })).stdout }),
  });
  const { session, workspace } = await openShell({ files: { 'a/one': '', 'b/two': '' }, tools: [build] });
  expect(await session.call('build', { command: 'ls', cwd: 'b' })).toMatchObject({ data: 'two\n' });
  for (const input of [{ command: 'touch made' }, { command: 'ls', cwd: '.' }]) {
    expect(await session.call('build', input)).toMatchObject({ error: { code: 'undeclared_effect' } });
  }
  expect(workspace.has('a/made')).toBe(false);
});

test('the four definitions stay within their share of tokens', async () => {
  const { session } = await openShell();
  const tools = session.tools().filter(({ name }) => /Shell|Process/.test(name));
  const definitions = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(tools).toHaveLength(4);
  expect(encode(JSON.stringify(definitions)).length).toBeLessThanOrEqual(400);
});
