import { atMost } from '../../waiting.ts';
import { mostTabs, viewport } from '../engine/driver.ts';
import { browserGone } from '../engine/faults.ts';
import { announcedMs, type Traffic } from '../engine/traffic.ts';
import type { Bidi } from './bidi.ts';
import { evaluate } from './frame.ts';
import type { ContextInfo } from './protocol.ts';
import { Tab } from './tab.ts';

/** A user context's tabs, whether we or its pages opened them. */
export class Tabs {
  readonly all: Tab[] = [];
  #current?: Tab;
  readonly #bidi: Bidi;
  readonly #userContext: string;
  readonly #traffic: Traffic;
  /** The tab of each frame. */
  readonly #owners = new Map<string, Tab>();

  constructor(bidi: Bidi, userContext: string, traffic: Traffic) {
    [this.#bidi, this.#userContext, this.#traffic] = [bidi, userContext, traffic];
    bidi.on('browsingContext.contextCreated', (info) => this.#adopt(info));
    bidi.on('browsingContext.contextDestroyed', ({ context }) => this.#forget(context));
    bidi.on('browsingContext.userPromptOpened', ({ context, type, message, defaultValue }) => {
      const tab = this.#owners.get(context);
      if (!tab) return;
      if (tab.isLeaving && type === 'beforeunload') return tab.answer(true);
      tab.dialog = { type, message, defaultValue };
      return tab.interrupt();
    });
    bidi.on('browsingContext.userPromptClosed', ({ context }) =>
      Object.assign(this.#owners.get(context) ?? {}, { dialog: undefined }),
    );
  }

  get current(): Tab {
    if (!this.#current) throw browserGone();
    return this.#current;
  }

  withId = (context: string | null) => this.all.find((tab) => tab.context === context);
  isFrame = (context: string) => this.#owners.has(context) && !this.withId(context);

  async goTo(tab: Tab): Promise<void> {
    this.#current = tab;
    await atMost(1000, this.#bidi.tell('browsingContext.activate', { context: tab.context }));
  }

  /** The current tab if it answers at once, or else a new one in its place. */
  async responsive(): Promise<Tab> {
    const old = this.#current;
    if (old?.dialog) await old.answer(false);
    const answering = old?.guard(() => evaluate(old.bidi, old.context, '0')).catch(() => undefined);
    return old && answering && (await atMost(400, answering)) ? old : this.replace();
  }

  async replace(): Promise<Tab> {
    const old = this.#current;
    const { context } = await this.#bidi.send('browsingContext.create', {
      type: 'tab',
      userContext: this.#userContext,
    });
    if (old) this.close(old.context);
    await this.#bidi.send('browsingContext.setViewport', { context, viewport });
    return Object.assign(this.current, { startsBlank: true });
  }

  #adopt({ context, parent, userContext }: ContextInfo): void {
    if (userContext !== this.#userContext) return;
    const tab = parent ? this.#owners.get(parent) : new Tab(this.#bidi, context);
    if (tab) this.#owners.set(context, tab);
    if (!tab || parent) return;
    if (this.all.length >= mostTabs) return void this.close(context);
    this.all.push(tab);
    this.#current = tab;
    this.#traffic.hold(context, announcedMs);
    this.#traffic.arrive('tab');
  }

  close(context: string): void {
    this.#forget(context);
    void this.#bidi.tell('browsingContext.close', { context });
  }

  #forget(context: string): void {
    const tab = this.withId(context);
    this.#owners.delete(context);
    this.#traffic.release(context);
    if (tab) this.all.splice(this.all.indexOf(tab), 1);
    if (this.#current === tab) this.#current = this.all.at(-1);
  }
}
