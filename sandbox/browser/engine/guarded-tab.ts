import { Failure, messageOf } from '../../../src/contract/failure.ts';
import { patienceMs } from './driver.ts';
import { navigated, pageHung } from './faults.ts';

/** Keeps work on a tab from waiting for an answer that cannot come. */
export abstract class GuardedTab {
  readonly #waiting = new Set<(fault: Failure) => void>();

  /** What keeps the tab from answering, if anything is known to. */
  abstract get fault(): Failure | undefined;

  /** Ends at once if a dialog opens or the tab crashes. With `ms` as `Infinity`, nothing else ends it. */
  guard<T>(work: () => Promise<T>, ms = patienceMs): Promise<T> {
    const { fault } = this;
    if (fault) return Promise.reject(fault);
    let timer: NodeJS.Timeout | undefined;
    let stop: (fault: Failure) => void;
    return new Promise<T>((resolve, reject) => {
      stop = reject;
      this.#waiting.add(stop);
      if (ms < Infinity) timer = setTimeout(() => reject(this.hung()), ms);
      work().then(resolve, (error) => reject(this.#explain(error)));
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(stop);
    });
  }

  interrupt(): void {
    const { fault } = this;
    if (fault) for (const stop of this.#waiting) stop(fault);
  }

  protected hung(): Failure {
    return pageHung();
  }

  #explain(error: unknown): unknown {
    if (error instanceof Failure) return error;
    const isGone = /context|detached|navigated|closed|collected|Not attached|no such (?:frame|node)/i.test(
      messageOf(error),
    );
    return this.fault ?? (isGone ? navigated() : error);
  }
}
