import { join } from 'node:path';
import { Failure, messageOf } from '../../../src/contract/failure.ts';
import { targetOf } from '../../../src/contract/hosts.ts';
import { isLoopback } from '../../../src/policy/address.ts';
import { fencedFlags } from '../chromium-flags.ts';
import { openDeadEnd } from '../dead-end.ts';
import { readAgentScript } from '../engine/agent-script.ts';
import { browserPerSession, type Defer } from '../engine/browser-per-session.ts';
import type { Launcher, LaunchSettings } from '../engine/driver.ts';
import { leaveWill } from '../last-will.ts';
import { Bidi } from './bidi.ts';
import { BidiDriver } from './driver.ts';

const startMs = 30_000;

const unavailable = (message: string) => new Failure('browser_unavailable', message);
const isLocal = (url: string) => isLoopback(targetOf(new URL(url.replace(/^ws/, 'http'))).host);

/**
 * Classic WebDriver begins and ends a session, and BiDi does the rest: classic commands cannot hold a request or keep
 * a script from the page's sight, and they queue up behind a page that hangs.
 */
export function webDriverLauncher(settings: LaunchSettings): Launcher {
  const script = readAgentScript();
  return browserPerSession(async (options, defer) => {
    const bidi = await Bidi.connect(await newSession(settings, join(options.folder, 'profile'), defer));
    defer(() => bidi.close());
    return BidiDriver.open(bidi, options, script);
  });
}

/** Gives the URL of its socket. */
async function newSession(settings: LaunchSettings, profile: string, defer: Defer): Promise<string> {
  const endpoint = settings.program.replace(/\/+$/, '');
  if (!isLocal(endpoint)) {
    throw unavailable(
      '[browser] native_webdriver_url must be on this machine, since only here can a browser reach the network guard. Ask the user to set it to a loopback address.',
    );
  }
  const nowhere = await openDeadEnd();
  defer(nowhere.close);

  const { sessionId, capabilities, message } = await post(endpoint, capabilitiesFor(settings, profile, nowhere.port));
  if (!sessionId) {
    throw unavailable(
      `The WebDriver endpoint started no Chromium: ${String(message ?? 'its reply is not WebDriver').slice(0, 600)}. Ask the user to run a chromedriver of Chromium's version there.`,
    );
  }
  const session = `${endpoint}/session/${encodeURIComponent(sessionId)}`;
  defer(leaveWill("fetch(input, { method: 'DELETE', signal: AbortSignal.timeout(30000) })", session).execute);

  const socket = capabilities?.webSocketUrl;
  if (typeof socket === 'string' && isLocal(socket)) return socket;
  throw unavailable('The WebDriver endpoint offers no BiDi on this machine. Ask the user to run a newer chromedriver.');
}

function capabilitiesFor({ chromium, headless }: LaunchSettings, profile: string, proxyPort: number) {
  const args = [
    ...fencedFlags(proxyPort),
    `--user-data-dir=${profile}`,
    // Chromium then ends with its driver, and opens no port of its own.
    '--remote-debugging-pipe',
    ...(headless ? ['--headless', '--hide-scrollbars'] : []),
  ];
  return {
    // The fence is made of Chromium's flags, which another browser would ignore.
    browserName: 'chrome',
    'goog:chromeOptions': { binary: chromium, args },
    webSocketUrl: true,
    unhandledPromptBehavior: { default: 'ignore', beforeUnload: 'ignore', file: 'dismiss' },
  };
}

interface NewSession {
  sessionId?: string;
  capabilities?: { webSocketUrl?: unknown };
  message?: string;
}

async function post(endpoint: string, alwaysMatch: object): Promise<NewSession> {
  const reply = await fetch(`${endpoint}/session`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ capabilities: { alwaysMatch } }),
    redirect: 'error',
    signal: AbortSignal.timeout(startMs),
  }).catch((error) => {
    const { origin, port } = new URL(endpoint);
    throw unavailable(
      `No WebDriver endpoint answers at ${origin} (${messageOf(error.cause ?? error)}). The user can start one with \`chromedriver --port=${port || 80}\`, or set [browser] native_webdriver_url.`,
    );
  });
  const body = (await reply.json().catch(() => undefined)) as { value?: NewSession } | undefined;
  return body?.value ?? {};
}
