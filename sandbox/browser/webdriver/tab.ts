import type { Failure } from '../../../src/contract/failure.ts';
import type { Dialog } from '../engine/driver.ts';
import { browserGone, dialogOpen } from '../engine/faults.ts';
import { GuardedTab } from '../engine/guarded-tab.ts';
import type { Bidi } from './bidi.ts';

/** A top-level browsing context, and what was last heard of it. */
export class Tab extends GuardedTab {
  readonly bidi: Bidi;
  readonly context: string;
  title = '';
  /** A tab that we opened has a blank page first in its history. */
  startsBlank = false;
  /** Of the latest reply to a navigation. */
  status?: number;
  dialog?: Dialog & { defaultValue?: string };
  /** While true, a page that asks "leave this site?" is left. */
  isLeaving = false;
  #hasNavigated = false;

  constructor(bidi: Bidi, context: string) {
    super();
    [this.bidi, this.context] = [bidi, context];
  }

  get fault(): Failure | undefined {
    return this.bidi.isOpen ? this.dialog && dialogOpen(this.dialog) : browserGone();
  }

  send<Method extends string>(method: Method, params: object, ms?: number) {
    return this.guard(() => this.bidi.send(method, { context: this.context, ...params }), ms);
  }

  /** Whether this is where a tab that a page opened goes first. */
  takeFirstNavigation(url: string): boolean {
    if (this.startsBlank || this.#hasNavigated || !/^https?:/.test(url)) return false;
    this.#hasNavigated = true;
    return true;
  }

  /** Works while a dialog is open. */
  async url(): Promise<string> {
    const { contexts } = await this.bidi.send('browsingContext.getTree', { root: this.context, maxDepth: 0 });
    return contexts[0]?.url ?? 'about:blank';
  }

  async answer(accept: boolean, text?: string): Promise<void> {
    const userText = text ?? this.dialog?.defaultValue;
    this.dialog = undefined;
    await this.bidi.tell('browsingContext.handleUserPrompt', { context: this.context, accept, userText });
  }
}
