import { mkdtempSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Act } from '../../../src/contract/browser.ts';
import { Failure } from '../../../src/contract/failure.ts';
import type { Point } from '../agent-api.ts';
import { type Found, unlessNavigated } from './finder.ts';
import type { Turn } from './visit.ts';
import { write } from './write.ts';

/** Nothing, if the page moved and the press was swallowed. Once input has landed, it is never tried again. */
export async function touch(turn: Turn, command: Exclude<Act, { action: 'dialog' }>, found: Found, point: Point) {
  const { driver } = turn;
  const { frame, ref, element } = found;
  const settle = (input: () => Promise<unknown>) => turn.settle(frame, input);
  async function click(): Promise<boolean> {
    let missed = false;
    await settle(async () => {
      await driver.click(point);
      missed = (await frame.call('missed').catch(unlessNavigated)) ?? false;
    });
    return !missed;
  }

  switch (command.action) {
    case 'click':
      return (await click()) ? `Clicked ${element}.` : undefined;
    case 'check':
      if (found.checked) return frame.call('missed').then(() => `${element} is checked already.`);
      return (await click()) ? `Clicked ${element} to check it.` : undefined;
    case 'hover':
      await settle(() => driver.move(point));
      return `Hovering over ${element}.`;
    case 'select': {
      let text = `Made a choice in ${element}.`;
      await settle(async () => {
        const choice = await frame.call('select', ref, command.text);
        if ('chosen' in choice) text = `Chose "${choice.chosen}" in ${element}.`;
        else
          throw new Failure('no_such_option', `${element} has no such option. It has: ${choice.options.join(' | ')}`);
      });
      return text;
    }
    case 'upload': {
      const file = join(mkdtempSync(join(turn.folder, 'upload-')), basename(command.name));
      writeFileSync(file, command.bytes);
      const openChooser = () => driver.click(point).then(() => frame.call('missed').then(() => {}));
      const isInput = await frame.call('isFileInput', ref);
      await settle(() => driver.upload(file, isInput ? { frame, ref } : { openChooser }));
      return `Gave ${basename(command.name)} to ${element}.`;
    }
    default:
      return write(turn, { ...command, action: command.action }, found);
  }
}
