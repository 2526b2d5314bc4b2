import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually, openShell, placeWithUser, sleeper, toolsOf } from './open-shell.js';

const ended = ({ data }) => data.state !== 'running';
const library = new URL('../../dist/lib/index.js', import.meta.url).href;

/** Another process with a runtime of its own, which starts a background command and then does what `next` says. */
function host({ home, workspace }, { sandbox = 'auto', command, next }) {
  const script = `
    const { createRuntime } = await import(${JSON.stringify(library)});
    const runtime = await createRuntime(${JSON.stringify({ home, workspace, config: { shell: { sandbox } } })});
    await runtime.session({ autonomy: 'full' }).call('workspace__runShell', ${JSON.stringify({ command, async: true })});
    ${next}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  return { child, exited: once(child, 'exit') };
}

test('a background command gives only new output at each read, and then its exit code', async () => {
  const { start, readUntil, call, workspace } = await openShell();
  const processId = await start('echo one; until [ -e go ]; do sleep 0.02; done; echo two >&2; exit 4');
  expect(await readUntil(processId, ({ text }) => text.includes('one'))).toMatchObject({ data: { state: 'running' } });
  expect((await call('readProcessOutput', { processId })).text).toContain('no new output');

  workspace.write({ go: '' });
  const last = await readUntil(processId, ended);
  expect(last.data).toEqual({ processId, state: 'exited', exit_code: 4 });
  expect(last.text).toContain('two');
  expect(last.text).not.toContain('one');
});

test("a session sees and stops its own processes, and no other session's", async () => {
  const { start, call, runtime } = await openShell();
  const other = toolsOf(runtime.session({ autonomy: 'full' }));
  const processId = await start('sleep 600');
  expect((await call('listProcesses', {})).data.processes).toEqual([
    { processId, state: 'running', command: 'sleep 600' },
  ]);
  expect((await other.call('listProcesses', {})).data.processes).toEqual([]);
  for (const tool of ['readProcessOutput', 'stopProcess']) {
    expect(await other.call(tool, { processId })).toMatchObject({ error: { code: 'not_found' } });
  }
  expect((await call('stopProcess', { processId })).data).toEqual({ processId, state: 'stopped' });
});

test('a session has room for 16 background processes, however they are started', async () => {
  const { run, call } = await openShell();
  const outcomes = await Promise.all(Array.from({ length: 17 }, () => run('sleep 600', { async: true })));
  expect(outcomes.flatMap(({ error }) => error?.code ?? [])).toEqual(['too_many_processes']);

  const { command, count } = sleeper();
  expect((await run(`${command} &`)).text).toContain('was stopped');
  expect(count()).toBe(0);

  await call('stopProcess', outcomes.find(({ error }) => !error).data);
  expect((await run('sleep 600', { async: true })).status).toBe('succeeded');
});

test('halt ends background processes', async () => {
  const { start, runtime } = await openShell();
  const { command, count } = sleeper();
  await start(command);
  await eventually(() => expect(count()).toBe(1));
  await runtime.halt();
  await eventually(() => expect(count()).toBe(0));
});

describe.each(['auto', 'external'])('with sandbox = "%s"', (sandbox) => {
  const config = { shell: { sandbox } };

  test('a command returns when its shell does, and what it left running can be read and stopped', async () => {
    const { run, call } = await openShell({ config });
    const { command, count } = sleeper();
    const { status, text, data } = await run(`${command} & echo ready`);
    expect(status).toBe('succeeded');
    expect(text).toMatch(new RegExp(`^ready\\n.*${data.processId}`));
    await eventually(() => expect(count()).toBe(1));
    await call('stopProcess', { processId: data.processId });
    expect(count()).toBe(0);
  });

  test('closing the runtime ends every process and removes the private folders', async () => {
    const { ok, runtime, place } = await openShell({ config });
    const { command, count } = sleeper();
    await ok(`mkdir -p $TMPDIR/cache/locked; chmod 500 $TMPDIR/cache; setsid ${command} >/dev/null 2>&1 &`);
    await eventually(() => expect(count()).toBe(1));
    await runtime.close();
    expect(count()).toBe(0);
    expect(readdirSync(join(place.home, 'shell'))).toEqual([]);
  });

  test('nothing outlives a runtime that is killed, and the next one clears up after it', async () => {
    const place = placeWithUser();
    const { command, count } = sleeper();
    const { child, exited } = host(place, {
      sandbox,
      command: `setsid ${command} & ${command}`,
      next: 'process.stdin.resume()',
    });
    await eventually(() => expect(count()).toBe(2));
    child.kill('SIGKILL');
    await exited;
    await eventually(() => expect(count()).toBe(0));

    const { ok, runtime } = await openShell({ place, config });
    await ok('true');
    await runtime.close();
    expect(readdirSync(join(place.home, 'shell'))).toEqual([]);
  });

  test('a background process does not keep a finished program from ending', async () => {
    const { command, count } = sleeper();
    const { child, exited } = host(placeWithUser(), { sandbox, command, next: 'process.stdin.resume()' });
    await eventually(() => expect(count()).toBe(1));
    child.stdin.end();
    expect(await exited).toEqual([0, null]);
    await eventually(() => expect(count()).toBe(0));
  });
});

test('a protected file that a killed runtime had no time to see to is moved aside by the next one', async () => {
  const place = placeWithUser({ '.envrc': 'mine' });
  const { command, count } = sleeper();
  const { child, exited } = host(place, { command: `echo {} >.mcp.json; ${command}`, next: 'process.stdin.resume()' });
  await eventually(() => expect(count()).toBe(1));
  child.kill('SIGKILL');
  await exited;

  const { ok } = await openShell({ place });
  expect(await ok('true')).toContain('.mcp.json is now .mcp.json.quarantined');
  expect(readdirSync(place.workspace).sort()).toEqual(['.envrc', '.mcp.json.quarantined']);
});
