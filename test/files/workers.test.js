import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openWorkers } from '../../sandbox/workers/open-workers.ts';
import { Failure } from '../../src/contract/failure.ts';
import { project, scratch } from '../support/folders.js';

function openPool(size = 2) {
  const folder = scratch();
  const outfile = join(folder, 'task.mjs');
  buildSync({ entryPoints: ['test/files/unruly-task.js'], outfile, bundle: true, format: 'esm', platform: 'node' });
  const workers = openWorkers({ size, fileOf: () => outfile });
  onTestFinished(() => workers.close());

  function start(act, childName) {
    const stop = new AbortController();
    const reason = new Failure('cancelled', 'Stopped.');
    const pidFile = childName && join(folder, childName);
    const offTheClock = vi.fn((wait) => wait);
    return {
      result: workers.run('unruly', { act, pidFile }, { signal: stop.signal, offTheClock }).catch((error) => error),
      child: () => vi.waitUntil(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8'), { timeout: 10_000 }),
      abort: () => stop.abort(reason),
      reason,
      offTheClock,
    };
  }
  return { workers, start };
}

const isRunning = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());
const hasEnded = (pid) => vi.waitUntil(() => !isRunning(pid), { timeout: 5000 });

test.each(['wait', 'spin'])("aborting a task that would %s kills its child and spares its neighbour's", async (act) => {
  const { start } = openPool();
  const [doomed, neighbour] = [start(act, 'doomed'), start('wait', 'neighbour')];
  const [doomedChild, neighbourChild] = await Promise.all([doomed.child(), neighbour.child()]);
  doomed.abort();
  expect(await doomed.result).toBe(doomed.reason);
  await hasEnded(doomedChild);
  expect(isRunning(neighbourChild)).toBe(true);
  expect(await start('answer').result).toBeTypeOf('number');
});

test.each(['exit', 'crash'])(
  'a worker that comes to %s fails one call, leaves no child and is replaced',
  async (act) => {
    const { start } = openPool(1);
    const [dying, next] = [start(act, 'child'), start('answer')];
    expect(await dying.result).toMatchObject({ code: 'worker_failed' });
    await hasEnded(await dying.child());
    expect(await next.result).toBeTypeOf('number');
  },
);

test("a task's own failure keeps its code, and its thread", async () => {
  const { start } = openPool(1);
  const thread = await start('answer').result;
  const failure = await start('fail').result;
  expect(failure).toBeInstanceOf(Failure);
  expect(failure.code).toBe('its_own');
  expect(await start('answer').result).toBe(thread);
});

test('only waiting for a worker is off the clock, and a call that gives up waiting loses no seat', async () => {
  const { start } = openPool(1);
  const [busy, impatient, patient] = [start('spin'), start('answer'), start('answer')];
  impatient.abort();
  expect(await impatient.result).toBe(impatient.reason);
  busy.abort();
  expect(await patient.result).toBeTypeOf('number');
  expect(busy.offTheClock).not.toHaveBeenCalled();
  expect(patient.offTheClock).toHaveBeenCalledOnce();
});

test('closing ends running and waiting tasks, and refuses new ones', async () => {
  const { workers, start } = openPool(1);
  const [running, waiting] = [start('wait', 'child'), start('answer')];
  const child = await running.child();
  await workers.close();
  for (const { result } of [running, waiting, start('answer')])
    expect(await result).toMatchObject({ code: 'cancelled' });
  expect(isRunning(child)).toBe(false);
});

test('a search keeps the process alive until it is done, and the idle pool does not', () => {
  const { home, workspace } = project({ 'a.txt': 'needle' });
  const script = `
    import { createRuntime } from 'toolwarden';
    const runtime = await createRuntime(${JSON.stringify({ home, workspace })});
    console.log((await runtime.session().call('workspace__grepFiles', { query: 'needle' })).content[0].text);`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { timeout: 20_000 });
  expect(String(output)).toBe('a.txt:1:needle\n');
});
