import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Delegated, Errand } from '../../src/contract/desktop.ts';
import { Failure } from '../../src/contract/failure.ts';
import { hostPrograms } from '../process/host-programs.ts';
import { KeptOutput } from '../process/running/kept-output.ts';
import { atMost, unlessAborted } from '../waiting.ts';

/** What the CLI needs to find its login and its service. With an API key, it would leave the browser off. */
const passedOn =
  /^(?:HOME|USER|LANG|LC_\w+|TZ|TMPDIR|DISPLAY|XDG_\w+|DBUS_\w+|CLAUDE_CONFIG_DIR|NODE_EXTRA_CA_CERTS|\w+_proxy)$/i;

/** The pipe on descriptor 3 closes when we end, however that comes, and the whole process group then goes too. */
const tethered = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** Runs a program of the person's own, unfenced, in an empty folder where it finds no project's settings. */
export async function runDelegate(
  program: string,
  errand: Errand,
  writable: readonly string[],
  signal: AbortSignal,
): Promise<Delegated> {
  const programs = hostPrograms(process.env.PATH ?? '', writable);
  const file = isAbsolute(program) ? program : find(programs.find, program);
  const inherited = Object.entries(process.env).filter(([name]) => passedOn.test(name));
  const env = { ...Object.fromEntries(inherited), ...errand.env, PATH: programs.folders.join(':') };
  const cwd = await mkdtemp(join(tmpdir(), 'toolwarden-delegate-'));

  const child = spawn('/bin/sh', ['-c', tethered, 'sh', file, ...errand.args], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const [stdout, stderr] = [new KeptOutput(), new KeptOutput()];
  child.stdout.on('data', (chunk) => stdout.add(chunk));
  child.stderr.on('data', (chunk) => stderr.add(chunk));
  child.stdin.on('error', () => {}).end(errand.input);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const [exitCode] = await unlessAborted(signal, once(child, 'exit')).finally(async () => {
    child.stdio[3]?.destroy();
    await atMost(200, closed);
    await rm(cwd, { recursive: true, force: true });
  });
  return { exitCode: exitCode ?? 128, stdout: stdout.take(true), stderr: stderr.take(true) };
}

function find(onPath: (name: string) => string, program: string): string {
  try {
    return onPath(program);
  } catch {
    throw new Failure(
      'delegate_missing',
      `${program} is not on PATH. The user can install it, or set [browser_delegate] cli_binary.`,
    );
  }
}
