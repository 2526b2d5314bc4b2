import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Failure, messageOf } from '../../src/contract/failure.ts';
import { hostPrograms } from '../process/host-programs.ts';
import { atMost } from '../waiting.ts';

/** An opener that fails does so at once. One that is still running by now has become the browser. */
const verdictMs = 1500;

/** Hands a URL to the system's opener. Neither that nor any program that it looks for comes from a `writable` folder. */
export async function runOpener(url: URL, writable: readonly string[]): Promise<void> {
  const name = process.platform === 'darwin' ? 'open' : 'xdg-open';
  const programs = hostPrograms(process.env.PATH ?? '', writable);
  try {
    // The browser outlives us, so it gets none of our pipes and none of our signals.
    const opener = spawn(programs.find(name), [url.href], {
      cwd: '/',
      env: { ...process.env, PATH: programs.folders.join(':') },
      stdio: 'ignore',
      detached: true,
    });
    opener.unref();
    const [code, signal] = (await atMost(verdictMs, once(opener, 'exit'))) ?? [0];
    if (code !== 0) throw new Error(`${name} ended with ${signal ?? `exit code ${code}`}`);
  } catch (error) {
    const advice = 'This machine may have no desktop. Give the user the URL to open themselves.';
    throw new Failure('open_failed', `No browser was opened: ${messageOf(error)}. ${advice}`, { cause: error });
  }
}
