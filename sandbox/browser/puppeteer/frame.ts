import type { ElementHandle, Frame, JSHandle, Realm } from 'puppeteer-core';
import { agent, callAgent } from '../engine/agent-script.ts';
import type { PageFrame } from '../engine/driver.ts';
import { unlessNavigated } from '../engine/finder.ts';
import type { Tab } from './tab.ts';

/** The page's scripts can neither see nor change what runs in the isolated world. Puppeteer's types leave it out. */
interface Isolated {
  isolatedRealm(): Realm & { transferHandle<Handle extends JSHandle>(handle: Handle): Promise<Handle> };
}

export class PuppeteerFrame implements PageFrame {
  readonly parent?: { frame: PageFrame; number: number };
  readonly #tab: Tab;
  readonly #frame: Frame;
  readonly #script: string;

  constructor(tab: Tab, frame: Frame, script: string, parent?: PuppeteerFrame['parent']) {
    [this.#tab, this.#frame, this.#script, this.parent] = [tab, frame, script, parent];
  }

  get #realm() {
    return (this.#frame as unknown as Isolated).isolatedRealm();
  }

  readonly call: PageFrame['call'] = (method, ...args) =>
    this.#tab.guard(async () => callAgent((code) => this.#realm.evaluate(code), this.#script, method, args));

  async children(): Promise<Map<number, PageFrame>> {
    const numbering = this.#frame.childFrames().map(async (child) => {
      const number = await this.#tab.guard(() => this.#numberOf(child)).catch(unlessNavigated);
      if (number === undefined) return [];
      return [[number, new PuppeteerFrame(this.#tab, child, this.#script, { frame: this, number })] as const];
    });
    return new Map((await Promise.all(numbering)).flat());
  }

  async giveFile(ref: number, file: string): Promise<void> {
    const input = (await this.#realm.evaluateHandle(`${agent}.elementOf(${ref})`)) as ElementHandle<never>;
    await input.uploadFile(file).finally(() => input.dispose());
  }

  async #numberOf(child: Frame): Promise<number | undefined> {
    const owner = await child.frameElement().catch(() => null);
    if (!owner) return undefined;
    const element = await this.#realm.transferHandle(owner);
    const numberIt = new Function('element', `return ${agent}.numberFrame(element)`) as (element: unknown) => number;
    return element.evaluate(numberIt).finally(() => element.dispose());
  }
}
