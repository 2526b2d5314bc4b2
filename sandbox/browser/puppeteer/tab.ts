import type { CDPSession, Dialog, Page } from 'puppeteer-core';
import { Failure, messageOf } from '../../../src/contract/failure.ts';
import { patienceMs } from '../engine/driver.ts';
import { browserGone, dialogOpen, navigated, pageCrashed, pageHung } from '../engine/faults.ts';

/** A page, and all that can keep it from answering. */
export class Tab {
  readonly page: Page;
  /** Attached beforehand, because a hung page takes no new session. */
  readonly cdp: CDPSession;
  dialog?: Dialog;
  /** While true, a page that asks "leave this site?" is left. */
  isLeaving = false;
  #crashed = false;
  readonly #waiting = new Set<(fault: Failure) => void>();

  constructor(page: Page, cdp: CDPSession) {
    this.page = page;
    this.cdp = cdp;
    page.on('dialog', (dialog) => {
      if (this.isLeaving && dialog.type() === 'beforeunload') return void dialog.accept().catch(() => {});
      this.dialog = dialog;
      this.#interrupt();
    });
    cdp.on('Page.javascriptDialogClosed', () => {
      this.dialog = undefined;
    });
    page.on('error', () => {
      this.#crashed = true;
      this.#interrupt();
    });
  }

  get fault(): Failure | undefined {
    if (!this.page.browser().connected) return browserGone();
    if (this.#crashed) return pageCrashed();
    return this.dialog && dialogOpen({ type: this.dialog.type(), message: this.dialog.message() });
  }

  /** Ends at once if a dialog opens or the tab crashes. With `ms` as `Infinity`, nothing else ends it. */
  guard<T>(work: () => Promise<T>, ms = patienceMs): Promise<T> {
    const { fault } = this;
    if (fault) return Promise.reject(fault);
    let timer: NodeJS.Timeout | undefined;
    let stop: (fault: Failure) => void;
    return new Promise<T>((resolve, reject) => {
      stop = reject;
      this.#waiting.add(stop);
      if (ms < Infinity) timer = setTimeout(() => reject(this.#hung()), ms);
      work().then(resolve, (error) => reject(this.#explain(error)));
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(stop);
    });
  }

  #interrupt(): void {
    const { fault } = this;
    if (fault) for (const stop of this.#waiting) stop(fault);
  }

  #hung(): Failure {
    this.cdp.send('Runtime.terminateExecution').catch(() => {});
    return pageHung();
  }

  #explain(error: unknown): unknown {
    if (error instanceof Failure) return error;
    const isGone = /context|detached|navigated|closed|collected|Not attached/i.test(messageOf(error));
    return this.fault ?? (isGone ? navigated() : error);
  }
}
