import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratch } from './support/folders.js';

test('the demo fixes its bug, is refused twice, and shows a record that verifies', () => {
  const demo = fileURLToPath(new URL('../examples/demo.js', import.meta.url));
  const env = { ...process.env, TMPDIR: scratch(), NO_COLOR: '1' };
  const { status, stdout } = spawnSync(process.execPath, [demo], { encoding: 'utf8', env });
  expect(status).toBe(0);
  expect(stdout.match(/(?<=^ {2})\w+(?=: )/gm).join(' ')).toBe('failed succeeded succeeded succeeded denied denied');
  expect(stdout).toContain('The journal is intact');
});
