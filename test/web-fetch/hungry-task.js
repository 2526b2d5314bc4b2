import { writeFileSync } from 'node:fs';
import { defineTask } from '../../sandbox/workers/task.ts';

/** Misbehaves in the ways that a thread cannot contain. With `pidFile`, it first says which process it is in. */
export default defineTask(({ act, pidFile }) => {
  if (pidFile) writeFileSync(pidFile, String(process.pid));
  const acts = {
    answer: () => ({ pid: process.pid, env: { ...process.env } }),
    spin() {
      for (;;);
    },
    die: () => process.kill(process.pid, 'SIGSEGV'),
    throw: () => JSON.parse('{'),
    fillHeap() {
      for (const kept = []; ; ) kept.push(Array(100_000).fill(0.5));
    },
    fillWasm() {
      const memory = new WebAssembly.Memory({ initial: 0 });
      for (;;) {
        const start = memory.grow(64) * 65_536;
        new Uint8Array(memory.buffer, start).fill(1);
      }
    },
  };
  return acts[act]();
});
