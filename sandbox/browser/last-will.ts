import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * Has a process of its own run `script` once we are gone, however we end: all that it waits for is the closing of our
 * pipe. It is for a browser that is not our child. The script reads `input`, which is kept off the command line.
 */
export function leaveWill(script: string, input: unknown) {
  const code = `const input = JSON.parse(fs.readFileSync(0, 'utf8')); ${script}`;
  const executor = spawn(process.execPath, ['--eval', code], {
    cwd: '/',
    env: {},
    // Ctrl-C goes to our whole process group.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const done = once(executor, 'exit').catch(() => {});
  executor.stdin.on('error', () => {}).write(JSON.stringify(input));
  return {
    /** Does now what would have been done then. */
    async execute(): Promise<void> {
      executor.stdin.end();
      await done;
    },
  };
}
