import type { CDPSession, HTTPRequest, Page } from 'puppeteer-core';

/** Pictures and the like change nothing that a snapshot shows, and streams never end. */
const awaitedTypes = new Set(['document', 'xhr', 'fetch', 'script', 'stylesheet']);
/** Chromium may never report the end of a body that the page does not read. */
const bodyMs = 1000;
/** For what has been announced, but may not come. */
const announcedMs = 1000;

/** What a context's pages have started since the last input, and not yet finished. */
export class Traffic {
  readonly #pending = new Map<unknown, NodeJS.Timeout | undefined>();
  readonly #arrived = new Set<string>();
  #wake?: () => void;
  #isWatching = false;
  /** Whether anything has started since `quiet` last returned. */
  stirred = false;

  watch(isWatching: boolean): void {
    for (const work of [...this.#pending.keys()]) this.release(work);
    this.#arrived.clear();
    this.#isWatching = isWatching;
    this.stirred = false;
  }

  hold(work: unknown, ms?: number): void {
    if (!this.#isWatching) return;
    clearTimeout(this.#pending.get(work));
    this.#pending.set(work, ms === undefined ? undefined : setTimeout(() => this.release(work), ms));
    this.stirred = true;
  }

  release(work: unknown): void {
    clearTimeout(this.#pending.get(work));
    if (this.#pending.delete(work) && this.#pending.size === 0) this.#wake?.();
  }

  async quiet(): Promise<void> {
    while (this.#pending.size > 0) {
      await new Promise<void>((wake) => {
        this.#wake = wake;
      });
    }
    this.stirred = false;
  }

  follow(page: Page, cdp: CDPSession): void {
    const isAwaited = (request: HTTPRequest) =>
      awaitedTypes.has(request.resourceType()) && /^https?:/.test(request.url());
    page.on('request', (request) => isAwaited(request) && this.hold(request));
    page.on('response', (response) => this.#pending.has(response.request()) && this.hold(response.request(), bodyMs));
    page.on('requestfinished', (request) => this.release(request));
    page.on('requestfailed', (request) => {
      // A document that was answered and then dropped is becoming a download.
      if (request.isNavigationRequest() && request.response()?.status() === 200) this.expect('download');
      this.release(request);
    });
    // The page says that it will navigate before the browser begins to.
    cdp.on(
      'Page.frameRequestedNavigation',
      ({ frameId, disposition }) => disposition === 'currentTab' && this.hold(frameId, announcedMs),
    );
    cdp.on('Page.frameStartedLoading', ({ frameId }) => this.hold(frameId));
    for (const event of ['Page.frameStoppedLoading', 'Page.frameDetached'] as const)
      cdp.on(event, ({ frameId }) => this.release(frameId));
    cdp.on('Page.windowOpen', () => this.expect('tab'));
  }

  /** News of a download or a tab comes from two processes, in either order. */
  expect(what: 'download' | 'tab'): void {
    if (!this.#arrived.has(what)) this.hold(what, announcedMs);
  }

  arrive(what: 'download' | 'tab'): void {
    this.#arrived.add(what);
    this.release(what);
  }
}
