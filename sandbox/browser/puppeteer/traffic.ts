import type { CDPSession, HTTPRequest, Page } from 'puppeteer-core';
import { announcedMs, bodyMs, type Traffic } from '../engine/traffic.ts';

/** Pictures and the like change nothing that a snapshot shows, and streams never end. */
const awaitedTypes = new Set(['document', 'xhr', 'fetch', 'script', 'stylesheet']);
export function follow(traffic: Traffic, page: Page, cdp: CDPSession): void {
  const isAwaited = (request: HTTPRequest) =>
    awaitedTypes.has(request.resourceType()) && /^https?:/.test(request.url());
  page.on('request', (request) => isAwaited(request) && traffic.hold(request));
  page.on('response', (response) => traffic.limit(response.request(), bodyMs));
  page.on('requestfinished', (request) => traffic.release(request));
  page.on('requestfailed', (request) => {
    // A document that was answered and then dropped is becoming a download.
    if (request.isNavigationRequest() && request.response()?.status() === 200) traffic.expect('download');
    traffic.release(request);
  });
  // The page says that it will navigate before the browser begins to.
  cdp.on(
    'Page.frameRequestedNavigation',
    ({ frameId, disposition }) => disposition === 'currentTab' && traffic.hold(frameId, announcedMs),
  );
  cdp.on('Page.frameStartedLoading', ({ frameId }) => traffic.hold(frameId));
  for (const event of ['Page.frameStoppedLoading', 'Page.frameDetached'] as const)
    cdp.on(event, ({ frameId }) => traffic.release(frameId));
  cdp.on('Page.windowOpen', () => traffic.expect('tab'));
}
