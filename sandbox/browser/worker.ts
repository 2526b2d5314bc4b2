import type { MessagePort } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { createEngine } from './engine/engine.ts';
import { puppeteerLauncher } from './puppeteer/launcher.ts';

/** The one task of the browser's worker. The engine then lives on, behind the port. */
export default function serve(port: MessagePort): void {
  // A page that goes away mid-command leaves promises behind in puppeteer. They belong to no call, and must end none.
  process.on('unhandledRejection', () => {});
  const engine = createEngine({
    puppeteer: puppeteerLauncher,
    agent_browser: puppeteerLauncher,
    native: puppeteerLauncher,
  });
  expose(engine, port as unknown as Endpoint);
}
