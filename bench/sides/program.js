import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';

/** Runs a program to its successful end, and gives the bytes that it printed. */
export async function outputOf(program, args, cwd) {
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const [output, [exitCode]] = await Promise.all([buffer(child.stdout), once(child, 'close')]);
  assert.equal(exitCode, 0, `${program} failed`);
  return output;
}
