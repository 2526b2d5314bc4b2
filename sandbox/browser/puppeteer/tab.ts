import type { CDPSession, Dialog, Page } from 'puppeteer-core';
import type { Failure } from '../../../src/contract/failure.ts';
import { browserGone, dialogOpen, pageCrashed, pageHung } from '../engine/faults.ts';
import { GuardedTab } from '../engine/guarded-tab.ts';

/** A page, and all that can keep it from answering. */
export class Tab extends GuardedTab {
  readonly page: Page;
  /** Attached beforehand, because a hung page takes no new session. */
  readonly cdp: CDPSession;
  dialog?: Dialog;
  /** While true, a page that asks "leave this site?" is left. */
  isLeaving = false;
  #crashed = false;

  constructor(page: Page, cdp: CDPSession) {
    super();
    this.page = page;
    this.cdp = cdp;
    page.on('dialog', (dialog) => {
      if (this.isLeaving && dialog.type() === 'beforeunload') return void dialog.accept().catch(() => {});
      this.dialog = dialog;
      this.interrupt();
    });
    cdp.on('Page.javascriptDialogClosed', () => {
      this.dialog = undefined;
    });
    page.on('error', () => {
      this.#crashed = true;
      this.interrupt();
    });
  }

  get fault(): Failure | undefined {
    if (!this.page.browser().connected) return browserGone();
    if (this.#crashed) return pageCrashed();
    return this.dialog && dialogOpen({ type: this.dialog.type(), message: this.dialog.message() });
  }

  /** The browser knows it, so a hung page has one too. */
  async title(): Promise<string> {
    const reply = await this.cdp.send('Target.getTargetInfo').catch(() => undefined);
    return reply?.targetInfo.title ?? '';
  }

  protected override hung(): Failure {
    this.cdp.send('Runtime.terminateExecution').catch(() => {});
    return pageHung();
  }
}
