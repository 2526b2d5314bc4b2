import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** A chromedriver on a free loopback port. */
export async function startChromedriver() {
  const child = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const port = /successfully on port (\d+)/.exec(line)?.[1];
    if (port) return { url: `http://127.0.0.1:${port}`, stop: () => child.kill() && exited };
  }
  throw new Error('chromedriver did not start');
}
