import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../../../src/contract/failure.ts';
import { browserPerSession } from '../engine/browser-per-session.ts';
import type { Launcher, LaunchSettings } from '../engine/driver.ts';
import { puppeteerLauncher } from '../puppeteer/launcher.ts';
import { openCli } from './cli.ts';
import { inputThrough } from './input.ts';
import { openRelay } from './relay.ts';

const startMs = 20_000;

/**
 * agent-browser works the mouse and the keyboard of a Chromium that we start and watch. Its commands cannot hold a
 * navigation or keep a script from the page's sight, and a Chromium of its own could come up without the fence.
 * It sees every tab of that Chromium, so each session has one to itself.
 */
export function agentBrowserLauncher(settings: LaunchSettings): Launcher {
  return browserPerSession(async (options, defer) => {
    const profile = join(options.folder, 'profile');
    const flags = ['--remote-debugging-pipe', '--remote-debugging-port=0'];
    const chromium = puppeteerLauncher({ ...settings, program: String(settings.chromium), folder: profile }, flags);
    defer(chromium.close);
    const context = await chromium.start(options);

    const [port, path] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
    const relay = await openRelay(new URL(`ws://127.0.0.1:${port}${path}`));
    defer(relay.close);
    const cli = openCli(settings, join(options.folder, 'agent-browser'), relay.url);
    defer(cli.close);
    // Its daemon would otherwise show the page, and take input, on a port that asks for no password.
    await cli.run([['stream', 'disable']], AbortSignal.timeout(startMs)).catch((error) => {
      throw new Failure('browser_unavailable', messageOf(error));
    });
    return Object.assign(context, inputThrough(cli, context));
  });
}
