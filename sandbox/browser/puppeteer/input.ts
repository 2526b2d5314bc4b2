import type { KeyInput } from 'puppeteer-core';
import type { Point } from '../agent-api.ts';
import type { Driver } from '../engine/driver.ts';
import { noChooser } from '../engine/faults.ts';
import type { PuppeteerFrame } from './frame.ts';
import type { Tab } from './tab.ts';

/** The mouse and keyboard of whichever tab is current. */
export abstract class Input {
  abstract get tab(): Tab;

  move = ({ x, y }: Point) =>
    this.#onTab(({ cdp }) => cdp.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y }));
  insert = (text: string) => this.#onTab(({ cdp }) => cdp.send('Input.insertText', { text }));

  /** Sent together, since a move alone is held back until the next frame is drawn. */
  click({ x, y }: Point): Promise<void> {
    const press = { x, y, button: 'left', clickCount: 1 } as const;
    const events = [
      { type: 'mouseMoved', x, y },
      { type: 'mousePressed', ...press },
      { type: 'mouseReleased', ...press },
    ] as const;
    return this.#onTab(({ cdp }) => Promise.all(events.map((event) => cdp.send('Input.dispatchMouseEvent', event))));
  }

  press(key: string, modifiers: string[]): Promise<void> {
    const keys = [...modifiers, key] as KeyInput[];
    return this.#onTab(({ page: { keyboard } }) =>
      Promise.all([...keys.map((each) => keyboard.down(each)), ...keys.toReversed().map((each) => keyboard.up(each))]),
    );
  }

  upload(file: string, to: Parameters<Driver['upload']>[1]): Promise<void> {
    return this.#onTab(async ({ page }) => {
      if ('ref' in to) return (to.frame as PuppeteerFrame).giveFile(to.ref, file);
      const [chooser] = await Promise.all([
        page.waitForFileChooser({ timeout: 2000 }).catch(() => undefined),
        to.openChooser(),
      ]);
      if (!chooser) throw noChooser();
      return chooser.accept([file]);
    });
  }

  async #onTab(work: (tab: Tab) => Promise<unknown>): Promise<void> {
    const { tab } = this;
    await tab.guard(() => work(tab));
  }
}
