import { once } from 'node:events';
import { type Browser, launch, type Protocol } from 'puppeteer-core';
import { Failure, messageOf } from '../../../src/contract/failure.ts';
import { atMost } from '../../waiting.ts';
import { fencedFlags } from '../chromium-flags.ts';
import { openDeadEnd } from '../dead-end.ts';
import { readAgentScript } from '../engine/agent-script.ts';
import { type Launcher, type LaunchSettings, viewport } from '../engine/driver.ts';
import { Context } from './context.ts';

/** One Chromium, with a context for each session. It is started again if it has died. */
export function puppeteerLauncher(settings: LaunchSettings, moreFlags: string[] = []) {
  const contexts = new Set<Context>();
  const script = readAgentScript();
  // Even a headless Chromium draws its toolbar, except as a kiosk.
  const unadorned = settings.headless ? ['--kiosk'] : [];
  let starting: Promise<Browser> | undefined;

  async function start(): Promise<Browser> {
    const nowhere = await openDeadEnd();
    const ended = () => {
      starting = undefined;
      nowhere.close();
    };
    try {
      const browser = await launch({
        executablePath: settings.program,
        headless: settings.headless,
        userDataDir: settings.folder,
        env: settings.env,
        args: [...fencedFlags(nowhere.port), '--no-startup-window', ...unadorned, ...moreFlags],
        issuesEnabled: false,
        defaultViewport: viewport,
        // Chromium exits when its pipe closes, however we end. Nor can another process connect to it.
        pipe: true,
        waitForInitialPage: false,
        ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
      });
      browser.once('disconnected', ended);
      await gateNavigation(browser, contexts);
      return browser;
    } catch (error) {
      ended();
      const message = `Chromium did not start: ${messageOf(error).slice(0, 600)}. Ask the user to run \`toolwarden doctor\`.`;
      throw new Failure('browser_unavailable', message);
    }
  }

  return {
    async start(options) {
      starting ??= start();
      return Context.open(await starting, options, script, contexts);
    },
    async close() {
      const browser = await starting;
      if (!browser) return;
      const exited = once(browser.process() as NodeJS.EventEmitter, 'exit');
      // Nothing in the profile is worth the time of an orderly exit. Its helpers share its process group.
      process.kill(-Number(browser.process()?.pid), 'SIGKILL');
      await atMost(2000, exited);
    },
  } satisfies Launcher;
}

/**
 * Holds each document's request, in every tab and pop-up, until its context allows it. It also answers the proxy's
 * challenge to a context's first one, after which Chromium sends the password unasked.
 */
async function gateNavigation(browser: Browser, contexts: Set<Context>): Promise<void> {
  const cdp = await browser.target().createCDPSession();

  async function judge({ requestId, frameId, request }: Protocol.Fetch.RequestPausedEvent): Promise<unknown> {
    // A tab has the id of its top frame.
    const { targetInfo } = await cdp
      .send('Target.getTargetInfo', { targetId: frameId })
      .catch(() => ({ targetInfo: undefined }));
    if (targetInfo?.type !== 'page') return cdp.send('Fetch.continueRequest', { requestId });
    const context = [...contexts].find(({ id }) => id === targetInfo.browserContextId);
    const verdict = await context?.judge(frameId, request.url).catch(() => 'stop');
    if (verdict === 'go') return cdp.send('Fetch.continueRequest', { requestId });
    if (verdict === 'blank')
      return cdp.send('Fetch.fulfillRequest', {
        requestId,
        responseCode: 200,
        body: btoa('<link rel=icon href=data:,>'),
      });
    return cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  function signIn({
    requestId,
    authChallenge: { source, origin },
  }: Protocol.Fetch.AuthRequiredEvent): Promise<unknown> {
    const proxy = [...contexts]
      .map(({ proxy }) => proxy)
      .find(({ port }) => source === 'Proxy' && origin === `http://127.0.0.1:${port}`);
    const authChallengeResponse: Protocol.Fetch.AuthChallengeResponse = proxy
      ? { response: 'ProvideCredentials', username: proxy.username, password: proxy.password }
      : { response: 'CancelAuth' };
    return cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse });
  }

  // A request may be gone by the time that it is answered.
  cdp.on('Fetch.requestPaused', (event) => judge(event).catch(() => {}));
  cdp.on('Fetch.authRequired', (event) => signIn(event).catch(() => {}));
  await cdp.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }], handleAuthRequests: true });
}
