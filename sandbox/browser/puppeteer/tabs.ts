import type { BrowserContext, ConsoleMessage, Page } from 'puppeteer-core';
import { messageOf } from '../../../src/contract/failure.ts';
import { atMost } from '../../waiting.ts';
import { ConsoleLog } from '../engine/console-log.ts';
import { mostTabs } from '../engine/driver.ts';
import { browserGone } from '../engine/faults.ts';
import type { Traffic } from '../engine/traffic.ts';
import { Tab } from './tab.ts';
import { follow } from './traffic.ts';

/** A context's tabs, whether we or its pages opened them. */
export class Tabs {
  readonly all: Tab[] = [];
  readonly messages = new ConsoleLog();
  #current?: Tab;
  readonly #context: BrowserContext;
  readonly #traffic: Traffic;
  readonly #adopted = new WeakMap<Page, Promise<Tab>>();

  constructor(context: BrowserContext, traffic: Traffic) {
    this.#context = context;
    this.#traffic = traffic;
    context.on('targetcreated', async (target) => {
      if (target.type() !== 'page') return;
      traffic.hold(target);
      traffic.arrive('tab');
      const page = await target.page().catch(() => null);
      await (page && this.#adopt(page).catch(() => {}));
      traffic.release(target);
    });
  }

  get current(): Tab {
    if (!this.#current) throw browserGone();
    return this.#current;
  }

  async goTo(tab: Tab): Promise<void> {
    this.#current = tab;
    await tab.page.bringToFront();
  }

  /** The current tab if it answers at once, or else a new one in its place. */
  async responsive(): Promise<Tab> {
    const old = this.#current;
    await old?.dialog?.dismiss().catch(() => {});
    const answering = old?.cdp.send('Runtime.evaluate', { expression: '' }).catch(() => undefined);
    if (old && answering && (await atMost(400, answering)) && !old.fault) return old;
    if (!this.#context.browser().connected) throw browserGone();
    const fresh = await this.#adopt(await this.#context.newPage());
    if (old) this.#forget(old);
    old?.page.close().catch(() => {});
    return fresh;
  }

  #adopt(page: Page): Promise<Tab> {
    const adopting = this.#adopted.get(page) ?? this.#attach(page);
    this.#adopted.set(page, adopting);
    return adopting;
  }

  async #attach(page: Page): Promise<Tab> {
    const tab = new Tab(page, await page.createCDPSession());
    if (this.all.length >= mostTabs) return page.close().then(() => tab);
    follow(this.#traffic, page, tab.cdp);
    page.on('console', (message) => this.#log(message));
    page.on('pageerror', (error) => this.messages.keep(`uncaught: ${messageOf(error)}`));
    page.once('close', () => this.#forget(tab));
    this.all.push(tab);
    this.#current = tab;
    // A pop-up may have begun to load, or opened a dialog, before we could listen.
    await atMost(1000, tab.cdp.send('Page.enable'));
    if (page.target().opener())
      await atMost(
        3000,
        page.waitForFunction('document.readyState === "complete"').catch(() => {}),
      );
    return tab;
  }

  #forget(tab: Tab): void {
    if (this.all.includes(tab)) this.all.splice(this.all.indexOf(tab), 1);
    if (this.#current === tab) this.#current = this.all.at(-1);
  }

  #log(message: ConsoleMessage): void {
    this.messages.keep(`${message.type()}: ${message.text()}`);
    for (const handle of message.args()) handle.dispose().catch(() => {});
  }
}
