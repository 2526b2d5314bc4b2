/** Chromium may never report the end of a body that the page does not read. */
export const bodyMs = 1000;
/** For what has been announced, but may not come. */
export const announcedMs = 1000;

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

  /** From now on, it is waited for no longer than this. */
  limit(work: unknown, ms: number): void {
    if (this.#pending.has(work)) this.hold(work, ms);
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

  /** News of a download or a tab comes from two processes, in either order. */
  expect(what: 'download' | 'tab'): void {
    if (!this.#arrived.has(what)) this.hold(what, announcedMs);
  }

  arrive(what: 'download' | 'tab'): void {
    this.#arrived.add(what);
    this.release(what);
  }
}
