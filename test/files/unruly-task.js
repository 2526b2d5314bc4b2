import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import { defineTask } from '../../sandbox/workers/task.ts';
import { Failure } from '../../src/contract/failure.ts';

function spin() {
  for (;;);
}

/** Misbehaves as it is told. With `pidFile`, it first starts a child process that would run for a minute. */
export default defineTask(async ({ act, pidFile }, { adopt }) => {
  const child = pidFile && spawn('sleep', ['60']);
  if (child) {
    adopt(child);
    writeFileSync(pidFile, String(child.pid));
  }
  const acts = {
    answer: () => threadId,
    wait: () => once(child, 'exit'),
    spin,
    exit: () => process.exit(3),
    crash: () => new Promise(() => setTimeout(() => JSON.parse('{'))),
    fail: () => Promise.reject(new Failure('its_own', 'It failed.')),
  };
  return acts[act]();
});
