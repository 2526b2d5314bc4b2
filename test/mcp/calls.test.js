import { describe, expect, test } from 'vitest';
import { eventually, openCli } from '../support/cli.js';
import { connect, eras } from '../support/mcp-client.js';

const full = ['--autonomy', 'full'];
const append = { path: 'log.txt', content: 'x', mode: 'append' };

describe.each(Object.keys(eras))('for a %s client', (era) => {
  test('tools are listed with hints that follow their effects, and with no output schema', async () => {
    const { client } = await connect(openCli(), { era });
    const { tools } = await client.listTools();
    const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
    expect(hints).toMatchObject({
      calculator: { readOnlyHint: true, openWorldHint: false },
      workspace__readFile: { readOnlyHint: true },
      workspace__writeFile: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
      workspace__runShell: { readOnlyHint: false, destructiveHint: true },
    });
    expect(tools.filter((tool) => tool.outputSchema || tool.inputSchema.type !== 'object')).toEqual([]);
  });

  test('a result is one text block, with its data in _meta, even for arguments sent as strings', async () => {
    const { client } = await connect(openCli(), { era });
    const result = await client.callTool({ name: 'calculator', arguments: { function: 'add', values: '[4,6]' } });
    expect(result.content).toEqual([{ type: 'text', text: '10' }]);
    expect(result._meta).toMatchObject({ 'toolwarden/status': 'succeeded', 'toolwarden/data': { result: 10 } });
    expect(result.structuredContent).toBeUndefined();
  });

  test('bad input and an unknown tool are errors that the model can read', async () => {
    const { call } = await connect(openCli(), { era });
    const bad = await call('calculator', { function: 'sqrt', x: 'two' });
    expect(bad).toMatchObject({ isError: true, code: 'invalid_input', text: expect.stringMatching(/\bx\b/) });
    expect(await call('calculater')).toMatchObject({ isError: true, text: expect.stringContaining('calculator') });
  });

  test('a key makes a retry harmless, and a key that cannot be used is refused', async () => {
    const cli = openCli();
    const { call } = await connect(cli, { era, args: full });
    const [first, second] = await Promise.all([1, 2].map(() => call('workspace__writeFile', append, { key: 'k' })));
    expect(second).toEqual(first);
    await expect(call('workspace__writeFile', append, { key: {} })).rejects.toThrow(/toolwarden\/key/);
    expect(cli.read('log.txt')).toBe('x');
  });

  test('a command reports progress, and cancelling it stops it and spares its neighbour', async () => {
    const cli = openCli();
    const { call } = await connect(cli, { era, args: full });
    const reports = [];
    const stop = new AbortController();
    const options = { signal: stop.signal, onprogress: (report) => reports.push(report) };
    const doomed = call('workspace__runShell', { command: 'while :; do echo tick; sleep 0.2; done' }, options);
    const neighbour = call('workspace__runShell', { command: 'until [ -e go ]; do sleep 0.05; done' });
    await eventually(() => reports.length > 0);

    stop.abort();
    await expect(doomed).rejects.toThrow();
    await eventually(async () => (await cli.json('trace', 'list')).value.some(({ status }) => status === 'cancelled'));
    await call('workspace__writeFile', { path: 'go', content: '' });
    expect(await neighbour).toMatchObject({ status: 'succeeded' });
  });
});

test('each process has a session of its own, unless one is named', async () => {
  const cli = openCli();
  for (const args of [[], [], ['--session', 's'], ['--session', 's']]) {
    const { call } = await connect(cli, { args: [...full, ...args] });
    await call('workspace__writeFile', append, { key: 'k' });
  }
  expect(cli.read('log.txt')).toBe('xxx');
});
