import { text as textOf } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitLines } from '../../src/mcp/line-limit.ts';
import { eventually, openCli } from '../support/cli.js';
import { connectRaw, summarise } from '../support/mcp-client.js';

const sum = { name: 'calculator', arguments: { function: 'add', values: [1, 2] } };
const write = (content) => ({ name: 'workspace__writeFile', arguments: { path: 'a.txt', content } });

test.each([[[]], [['--json']]])(
  'a misspelt config key exits 2, is named on stderr, and leaves stdout clean %j',
  async (flags) => {
    const cli = openCli({ config: '[shell]\nblocked_domain = ["ads.test"]' });
    expect(await cli.run(['mcp', ...flags])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/config\.toml:2: Unknown key "blocked_domain".*Did you mean/),
    });
  },
);

test('requests that are piped in are answered, stray lines are skipped, and the end of input is a clean exit', async () => {
  const server = connectRaw(openCli());
  server.initialize();
  server.type('not json\n\n{"hello":1}\n');
  const answer = server.request('tools/call', sum);
  await answer;
  server.request('tools/call', sum);
  server.child.stdin.end();

  const { code, stdout } = await server.done;
  expect(code).toBe(0);
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2, 3]);
});

test.each([
  ['its input ends', ({ child }) => child.stdin.end()],
  ['it is told to terminate', ({ child }) => child.kill('SIGTERM')],
  ['its reader has gone', ({ child, request }) => child.stdout.destroy() && request('ping')],
])('when %s, the server cancels what runs, and leaves what waits in the inbox', async (_, end) => {
  const cli = openCli({ config: '[[rules]]\ntool = "workspace__runShell"\ndecision = "allow"' });
  const server = connectRaw(cli, ['--session', 's']);
  await server.initialize();
  server.request('tools/call', { name: 'workspace__runShell', arguments: { command: 'touch started; sleep 60' } });
  await eventually(() => cli.has('started'));
  server.request('tools/call', write('later'));
  const { id } = await cli.nextRequest();

  end(server);
  expect((await server.done).code).toBe(0);
  expect((await cli.json('trace', 'list')).value).toMatchObject([
    { status: 'cancelled' },
    { status: 'awaiting_approval' },
  ]);

  await cli.run(['approve', id]);
  const restarted = connectRaw(cli, ['--session', 's']);
  await restarted.initialize();
  const { result } = await restarted.request('tools/call', write('later'));
  expect(summarise(result)).toMatchObject({ id, status: 'succeeded' });
});

test('large arguments work, larger ones get a clear error, and the server lives on', async () => {
  const cli = openCli();
  const server = connectRaw(cli, ['--autonomy', 'full']);
  await server.initialize();
  const send = (mebibytes) => server.request('tools/call', write('x'.repeat(mebibytes * 2 ** 20)));

  expect(summarise((await send(11)).result)).toMatchObject({ status: 'succeeded' });
  expect(summarise((await send(17)).result)).toMatchObject({ isError: true, text: expect.stringContaining('16 MiB') });
  expect((await send(65)).error.message).toContain('16 MiB');
  expect(summarise((await server.request('tools/call', sum)).result).text).toBe('3');
}, 90_000);

test('however the input is split, short lines pass whole, and each long one is reported by its own id', async () => {
  const limit = 600;
  const message = fc.record({
    id: fc.oneof(fc.integer(), fc.string({ maxLength: 20 })),
    size: fc.nat(1500),
    idFirst: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(message), fc.integer({ min: 1, max: 2000 }), async (messages, step) => {
    const lines = messages.map(({ id, size, idFirst }) => {
      const params = { id: 'inner', text: 'x'.repeat(size), last: { id: 'inner' } };
      return `${JSON.stringify(idFirst ? { jsonrpc: '2.0', id, params } : { params, id, jsonrpc: '2.0' })}\n`;
    });
    const cut = [];
    const stream = limitLines(limit, (id) => cut.push(id));
    const bytes = Buffer.from(lines.join(''));
    for (let at = 0; at < bytes.length; at += step) stream.write(bytes.subarray(at, at + step));
    const passed = (await textOf(stream.end())).match(/.*\n/g) ?? [];

    expect(cut).toEqual(messages.filter((_, index) => lines[index].length > limit).map(({ id }) => id));
    expect(passed).toHaveLength(lines.length);
    for (const [index, line] of lines.entries()) {
      if (line.length <= limit) expect(passed[index]).toBe(line);
      else expect(() => JSON.parse(passed[index])).toThrow();
    }
  });
  await fc.assert(property);
});
