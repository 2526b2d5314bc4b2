import type { MessagePort } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import type { Launcher, LaunchSettings } from './engine/driver.ts';
import { createEngine } from './engine/engine.ts';

/** The one task of the browser's worker. The engine then lives on, behind the port. */
export default function serve(port: MessagePort): void {
  // A page that goes away mid-command leaves promises behind in puppeteer. They belong to no call, and must end none.
  process.on('unhandledRejection', () => {});
  const engine = createEngine({
    puppeteer: lazily(async () => (await import('./puppeteer/launcher.ts')).puppeteerLauncher),
    agent_browser: lazily(async () => (await import('./agent-browser/launcher.ts')).agentBrowserLauncher),
    native: lazily(async () => (await import('./webdriver/launcher.ts')).webDriverLauncher),
  });
  expose(engine, port as unknown as Endpoint);
}

/** A session pays only for loading the back end that it uses. */
function lazily(load: () => Promise<(settings: LaunchSettings) => Launcher>) {
  return (settings: LaunchSettings): Launcher => {
    const loading = load().then((create) => create(settings));
    return { start: async (options) => (await loading).start(options), close: async () => (await loading).close() };
  };
}
