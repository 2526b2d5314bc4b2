import type { DriverOptions } from '../engine/driver.ts';
import { bodyMs, type Traffic } from '../engine/traffic.ts';
import type { Bidi } from './bidi.ts';
import type { RequestEvent } from './protocol.ts';
import type { Tabs } from './tabs.ts';

export type Judge = (url: string) => Promise<'go' | 'stop' | 'blank'>;

/** A tab stays where it is on a 204, whereas a failed request would show an error page. */
const replies = {
  stop: { statusCode: 204, headers: [] },
  blank: { statusCode: 200, headers: [], body: { type: 'string', value: '<link rel=icon href=data:,>' } },
};

/** Holds each tab's navigation until it is judged, and answers the proxy's challenge. */
export function gateRequests(bidi: Bidi, tabs: Tabs, { username, password }: DriverOptions['proxy'], judge: Judge) {
  bidi.on('network.beforeRequestSent', async ({ isBlocked, context, navigation, request: { request, url } }) => {
    if (!isBlocked) return;
    const isTabs = navigation && !(context && tabs.isFrame(context));
    const verdict = isTabs ? await judge(url).catch(() => 'stop' as const) : 'go';
    if (verdict === 'go') await bidi.tell('network.continueRequest', { request });
    else await bidi.tell('network.provideResponse', { request, ...replies[verdict] });
  });

  // A tab that a link opens sends its first request before it can be held. The proxy refuses that by the same lists.
  bidi.on('browsingContext.navigationStarted', async ({ context, url }) => {
    const isFirst = tabs.withId(context)?.takeFirstNavigation(url);
    if (isFirst && (await judge(url).catch(() => 'stop')) === 'stop') tabs.close(context);
  });

  // BiDi does not say who asks. No site is reached before the proxy is answered, and after that Chromium sends the
  // password unasked, so the first challenge is the proxy's and any other is a site's.
  let isSignedIn = false;
  bidi.on('network.authRequired', ({ request: { request } }) => {
    const credentials = { type: 'password', username, password };
    const answer = isSignedIn ? { action: 'cancel' } : { action: 'provideCredentials', credentials };
    isSignedIn = true;
    return bidi.tell('network.continueWithAuth', { request, ...answer });
  });
  return bidi.send('network.addIntercept', { phases: ['beforeRequestSent', 'authRequired'] });
}

/** Pictures and the like change nothing that a snapshot shows, and streams never end. */
const isAwaited = ({ navigation, request: { url, destination, initiatorType } }: RequestEvent) =>
  /^https?:/.test(url) &&
  (navigation || /^(?:script|style)$/.test(destination) || (destination === '' && initiatorType !== 'beacon'));

export function followRequests(bidi: Bidi, tabs: Tabs, traffic: Traffic): void {
  bidi.on('network.beforeRequestSent', (event) => isAwaited(event) && traffic.hold(event.request.request));
  bidi.on('network.responseStarted', ({ context, navigation, request, response: { status } }) => {
    traffic.limit(request.request, bodyMs);
    if (navigation) Object.assign(tabs.withId(context) ?? {}, { status });
  });
  bidi.on('network.responseCompleted', ({ request }) => traffic.release(request.request));
  bidi.on('network.fetchError', ({ context, navigation, request }) => {
    // A document that was answered and then dropped is becoming a download.
    if (navigation && tabs.withId(context)?.status === 200) traffic.expect('download');
    traffic.release(request.request);
  });
  bidi.on('browsingContext.navigationStarted', ({ context }) => {
    Object.assign(tabs.withId(context) ?? {}, { status: undefined });
    traffic.hold(context);
  });
  for (const name of ['load', 'navigationFailed', 'fragmentNavigated', 'downloadWillBegin'] as const)
    bidi.on(`browsingContext.${name}`, ({ context }) => traffic.release(context));
}
