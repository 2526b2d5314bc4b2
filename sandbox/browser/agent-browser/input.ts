import type { Point } from '../agent-api.ts';
import type { Driver } from '../engine/driver.ts';
import type { Context } from '../puppeteer/context.ts';
import type { Cli } from './cli.ts';

/** It takes whole pixels only. */
const moveTo = ({ x, y }: Point) => ['mouse', 'move', String(Math.floor(x)), String(Math.floor(y))];

/** The mouse and the keyboard of a context's current tab, as commands of agent-browser. */
export function inputThrough(cli: Cli, context: Context): Pick<Driver, 'move' | 'click' | 'insert' | 'press'> {
  async function send(...commands: string[][]): Promise<void> {
    const { tab } = context;
    // A command that a dialog interrupts must not go on once the dialog is answered.
    const over = new AbortController();
    await tab
      .guard(async () => {
        const { targetInfo } = await tab.cdp.send('Target.getTargetInfo');
        await cli.run([['tab', targetInfo.targetId], ...commands], over.signal);
      })
      .finally(() => over.abort());
  }

  return {
    move: (point) => send(moveTo(point)),
    click: (point) => send(moveTo(point), ['mouse', 'down'], ['mouse', 'up']),
    insert: (text) => send(['keyboard', 'inserttext', text]),
    press: (key, modifiers) => send(['press', [...modifiers, key].join('+')]),
  };
}
