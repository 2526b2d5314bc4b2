import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Failure } from '../../../src/contract/failure.ts';
import type { LaunchSettings } from '../engine/driver.ts';
import { leaveWill } from '../last-will.ts';

const session = 'toolwarden';

/** The `agent-browser` program, with a daemon of its own that is attached to the Chromium at `devtoolsUrl`. */
export function openCli({ program, env: { PATH = '' } }: LaunchSettings, home: string, devtoolsUrl: string) {
  const config = join(home, 'config.json');
  mkdirSync(home);
  writeFileSync(config, '{}');
  const env = {
    PATH,
    HOME: home,
    // A file that is named keeps it from looking for others.
    AGENT_BROWSER_CONFIG: config,
    // Relative to `home`, since a socket's path may have only about 100 bytes.
    AGENT_BROWSER_SOCKET_DIR: '.',
    AGENT_BROWSER_CDP: devtoolsUrl,
    // It starts a Chromium whenever it misses one, and that would lack the fence.
    AGENT_BROWSER_EXECUTABLE_PATH: '/dev/null',
    AGENT_BROWSER_IDLE_TIMEOUT_MS: '0',
    AGENT_BROWSER_NO_AUTO_DIALOG: '1',
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_NO_WEBMCP: '1',
  };
  // Its own `close` would queue up behind a command that is stuck.
  const will = leaveWill(
    "process.kill(Number(fs.readFileSync(input, 'utf8')) || NaN, 'SIGKILL')",
    join(home, `${session}.pid`),
  );

  /** Commands go in on stdin, where no word is taken for an option and no other process can read them. */
  async function run(commands: string[][], signal: AbortSignal): Promise<void> {
    const child = spawn(program, ['--session', session, 'batch', '--bail', '--json'], {
      cwd: home,
      env,
      detached: true,
    });
    // The program may be a script that wraps the real one, so its whole group is ended.
    const kill = () => child.pid && child.exitCode === null && process.kill(-child.pid, 'SIGKILL');
    signal.addEventListener('abort', kill);
    child.stdin.on('error', () => {}).end(JSON.stringify(commands));
    const [output, errors, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]).finally(() => signal.removeEventListener('abort', kill));
    if (code === 0) return;
    const cause = (errorIn(output) ?? (errors.trim() || 'it did not answer')).slice(0, 600);
    throw new Failure(
      'browser_failed',
      `agent-browser failed: ${cause}. Try again, or ask the user for version 0.41 or later.`,
    );
  }

  return { run, close: will.execute };
}

export type Cli = ReturnType<typeof openCli>;

/** The rest of a reply repeats the commands, and so may hold a password. */
function errorIn(output: string): string | undefined {
  try {
    return [JSON.parse(output)].flat().find(({ error }) => typeof error === 'string')?.error;
  } catch {
    return undefined;
  }
}
