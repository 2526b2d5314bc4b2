import { describe, expect, test } from 'vitest';
import { openCli } from '../support/cli.js';

const write = (path) => ['call', 'workspace__writeFile', JSON.stringify({ path, content: 'new\n' })];
const csi = '\u001b[';

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  async function asked(cli, path = 'a.txt') {
    const screen = cli.terminal(write(path));
    await screen.shows('Allow it?');
    return screen;
  }

  test('a change shows its diff in colour, and runs only on a clear yes', async () => {
    const cli = openCli({ files: { 'a.txt': 'old\n' } });
    const screen = await asked(cli);
    screen.type('\nmaybe\n');
    await screen.shows('maybe');
    expect(cli.read('a.txt')).toBe('old\n');

    screen.type('y\n');
    const { code, stdout } = await screen.done;
    expect({ code, text: cli.read('a.txt') }).toEqual({ code: 0, text: 'new\n' });
    expect(stdout).toContain(`${csi}31m-old`);
    expect(stdout).toContain(`${csi}32m+new`);
  });

  test('"always" spares the next question', async () => {
    const cli = openCli();
    const screen = await asked(cli, 'notes/a.txt');
    screen.type('a\n');
    await screen.done;
    expect((await cli.run(write('notes/b.txt'))).code).toBe(0);
  });

  test('a denial takes a reason', async () => {
    const cli = openCli();
    const screen = await asked(cli);
    screen.type('n\nNot on a Friday.\n');
    expect((await screen.done).code).toBe(1);
    const [{ id }] = (await cli.json('trace', 'list')).value;
    expect((await cli.json('trace', 'show', id)).value.outcome.error.message).toContain('Not on a Friday.');
  });

  test('the question goes away when it is answered elsewhere', async () => {
    const cli = openCli();
    const screen = await asked(cli);
    await cli.run(['approve', (await cli.nextRequest()).id]);
    expect(await screen.done).toMatchObject({ code: 0, stdout: expect.stringContaining(`\r${csi}K`) });
    expect(cli.read('a.txt')).toBe('new\n');
  });

  test.each([
    ['Ctrl-C', '\u0003', 'cancelled'],
    ['Ctrl-D', '\u0004', 'denied'],
  ])('%s at the question leaves nothing waiting', async (_, keys, status) => {
    const cli = openCli();
    const screen = await asked(cli);
    screen.type(keys);
    expect((await screen.done).code).toBe(1);
    expect((await cli.json('trace', 'list')).value).toMatchObject([{ status }]);
  });

  test('nothing that an agent wrote can act on the screen, and NO_COLOR leaves no colour', async () => {
    const hostile = '\u001b[2J\u009b2J\u202e';
    const cli = openCli({ files: { 'a.txt': hostile } });
    const { id } = (await cli.call('workspace__runShell', { command: `echo ${hostile}` }, '--key', hostile)).value;
    await cli.call(`tool${hostile}`, {});

    const read = ['call', 'workspace__readFile', '{"path":"a.txt"}'];
    const views = [
      read,
      [...read, '--json'],
      ['approvals'],
      ['trace', 'list'],
      ['trace', 'show', id],
      ['trace', 'export'],
    ];
    for (const args of [...views, ['deny', id]]) {
      const { stdout } = await cli.terminal(args, { env: { NO_COLOR: '1' } }).done;
      expect(stdout).toContain('2J');
      expect([...stdout].filter((character) => '\u001b\u009b\u202e'.includes(character))).toEqual([]);
    }
    expect((await cli.run(read)).stdout).toContain(hostile);
  });

  test('a secret is typed unseen', async () => {
    const screen = openCli().terminal(['secret']);
    await screen.shows('hidden');
    screen.type('hunter2\r');
    const { stdout } = await screen.done;
    expect(stdout).toMatch(/enc2:[\da-f]{70}\b/);
    expect(stdout).not.toContain('hunter2');
  });
});
