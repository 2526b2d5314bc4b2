import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openWorkers } from '../../sandbox/workers/open-workers.ts';
import { Failure } from '../../src/contract/failure.ts';
import { eventually } from '../support/cli.js';
import { scratch } from '../support/folders.js';
import { pdfOf } from './pdf.js';

const bundling = { bundle: true, format: 'esm', platform: 'node', packages: 'external' };
const scopeOf = (signal = new AbortController().signal) => ({ signal, offTheClock: (wait) => wait });
const isRunning = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());
const hasEnded = (pid) => eventually(() => !isRunning(pid));
const pidIn = (file) => eventually(() => existsSync(file) && readFileSync(file, 'utf8'));

function openPool(options) {
  const folder = scratch();
  const file = join(folder, 'task.mjs');
  buildSync({ ...bundling, entryPoints: ['test/web-fetch/hungry-task.js'], outfile: file });
  const workers = openWorkers({ memoryMb: 256, fileOf: () => file, ...options });
  onTestFinished(() => workers.close());
  let count = 0;

  function start(act, method = 'runApart') {
    const stop = new AbortController();
    const pidFile = join(folder, `pid-${count++}`);
    const result = workers[method]('hungry', { act, pidFile }, scopeOf(stop.signal)).catch((error) => error);
    return { result, pid: () => pidIn(pidFile), abort: () => stop.abort(new Failure('timed_out', 'Too slow.')) };
  }
  return { workers, start, file, folder };
}

test.each([
  ['fillWasm', /out_of_memory/],
  ['fillHeap', /out_of_memory|worker_failed/],
  ['die', /worker_failed/],
  ['throw', /worker_failed/],
])('a process that comes to %s fails one call, spares its neighbour and is replaced', async (act, code) => {
  const { start } = openPool();
  const [neighbour, doomed] = [start('spin'), start(act)];
  expect((await doomed.result).code).toMatch(code);
  await hasEnded(await doomed.pid());
  expect(await start('answer').result).toHaveProperty('pid');
  expect(isRunning(await neighbour.pid())).toBe(true);
});

test('a thread that fills its heap fails one call and is replaced', async () => {
  const { start } = openPool({ memoryMb: 64 });
  expect((await start('fillHeap', 'run').result).message).toMatch(/memory/);
  expect(await start('answer', 'run').result).toHaveProperty('pid');
});

test('a process that hangs is killed when its call ends, or the pool closes', async () => {
  const { workers, start } = openPool();
  const [first, second] = [start('spin'), start('spin')];
  const pids = [await first.pid(), await second.pid()];
  first.abort();
  expect((await first.result).code).toBe('timed_out');
  expect(pids.map(isRunning)).toEqual([false, true]);
  await workers.close();
  expect((await second.result).code).toBe('cancelled');
  expect(isRunning(pids[1])).toBe(false);
});

test('a process has none of our environment, serves the next task, and ends when idle', async () => {
  vi.stubEnv('SOME_KEY', 'secret');
  onTestFinished(() => vi.unstubAllEnvs());
  const { start } = openPool({ idleMs: 300 });
  const { pid, env } = await start('answer').result;
  expect(await start('answer').result).toMatchObject({ pid });
  expect(env).not.toHaveProperty('SOME_KEY');
  await hasEnded(pid);
  expect((await start('answer').result).pid).not.toBe(pid);
});

test.each(['spin', 'answer'])('a process that was to %s neither outlives its parent nor holds it', async (act) => {
  const { file, folder } = openPool();
  const pidFile = join(folder, 'pid');
  const contents = `
    import { openWorkers } from './sandbox/workers/open-workers.ts';
    const workers = openWorkers({ fileOf: () => ${JSON.stringify(file)} });
    await workers.runApart('hungry', ${JSON.stringify({ act, pidFile })}, { signal: new AbortController().signal });`;
  const [{ text }] = buildSync({ ...bundling, stdin: { contents, resolveDir: '.' }, write: false }).outputFiles;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', text]);
  onTestFinished(() => parent.kill('SIGKILL'));
  const pid = await pidIn(pidFile);
  if (act === 'spin') parent.kill('SIGKILL');
  await eventually(() => parent.signalCode || parent.exitCode === 0);
  await hasEnded(pid);
});

test('a PDF that unpacks beyond the memory limit fails alone', async () => {
  const workers = openWorkers({ memoryMb: 200 });
  onTestFinished(() => workers.close());
  const read = (page) => workers.runApart('read-pdf', { bytes: pdfOf([page]), enough: 100 }, scopeOf());
  const bomb = deflateSync(Buffer.alloc(200_000_000, ' '), { level: 1 });
  const results = await Promise.all([read(bomb).catch((error) => error), read('Hoot')]);
  expect(results).toMatchObject([{ code: 'out_of_memory' }, { pages: ['Hoot'] }]);
});
