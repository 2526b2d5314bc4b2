import { mkdtempSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Act, Query, Subject } from '../../../src/contract/browser.ts';
import { Failure } from '../../../src/contract/failure.ts';
import type { Aim, Need, Point } from '../agent-api.ts';
import { type PageFrame, patienceMs } from './driver.ts';
import { describeDialog } from './faults.ts';
import { type Found, retry, unlessNavigated } from './finder.ts';
import { readChord } from './keys.ts';
import type { Turn } from './visit.ts';

export async function inspect(turn: Turn, target: Query | undefined): Promise<Subject> {
  if (target) return subjectOf(turn, await turn.finder.one(target, turn.signal));
  const [dialog, page] = [await turn.driver.dialog(), await turn.driver.url()];
  if (!dialog) throw new Failure('no_dialog', 'No dialog is open. Take a snapshot to see the page.');
  return { page, url: page, element: describeDialog(dialog), password: false };
}

async function subjectOf({ driver }: Turn, { url, element, password }: Found): Promise<Subject> {
  const page = await driver.url();
  return { page, url: /^https?:/.test(url) ? url : page, element, password };
}

function confirm({ expected }: Turn, actual: Subject): void {
  if (expected?.page === actual.page && expected.url === actual.url && expected.element === actual.element) return;
  const message = `The page has changed, so nothing was done: this is now ${actual.element} on ${actual.page}. Take a snapshot.`;
  throw new Failure('subject_changed', message);
}

export async function act(turn: Turn, command: Act): Promise<string> {
  const { driver } = turn;
  if (command.action === 'dialog') {
    const subject = await inspect(turn, undefined);
    confirm(turn, subject);
    await turn.settle(driver.top(), () => driver.answer(command.accept, command.text));
    return `${command.accept ? 'Accepted' : 'Dismissed'} ${subject.element}.`;
  }

  const until = Date.now() + patienceMs;
  let obstacle = 'kept changing';
  const done = await retry(until, turn.signal, async () => {
    const found = await turn.finder.one(command.target, turn.signal, until);
    confirm(turn, await subjectOf(turn, found));
    const need = await needOf(command, found);
    const aimed = need ? await aim(found, need) : { point: { x: 0, y: 0 } };
    if ('never' in aimed) throw new Failure('wrong_element', `${found.element} ${aimed.never}.`);
    if ('wait' in aimed) obstacle = `${found.element} ${aimed.wait}`;
    turn.signal.throwIfAborted();
    return 'point' in aimed ? touch(turn, command, found, aimed.point) : undefined;
  });
  if (done) return done;
  throw new Failure(
    'element_not_ready',
    `Nothing was done in ${patienceMs / 1000} s: ${obstacle}. Take a snapshot to see why.`,
  );
}

async function needOf({ action }: Act, { frame, ref }: Found): Promise<Need | undefined> {
  if (action === 'press' || (action === 'upload' && (await frame.call('isFileInput', ref)))) return undefined;
  if (action === 'fill' || action === 'type') return 'type';
  return action === 'hover' || action === 'select' ? action : 'click';
}

/** Gives the point in the top frame. */
export async function aim({ frame, ref }: Found, need: Need): Promise<Aim> {
  let aimed = await frame.call('aim', ref, need);
  for (let inner: PageFrame = frame; inner.parent && 'point' in aimed; inner = inner.parent.frame) {
    // The browser sends input to a frame by where it was last drawn.
    if (aimed.scrolled) await inner.parent.frame.call('pause', true);
    aimed = await inner.parent.frame.call('aimThrough', inner.parent.number, aimed.point);
    if ('point' in aimed && aimed.scrolled) await inner.parent.frame.call('pause', true);
  }
  return aimed;
}

/** Nothing, if the page moved and the press was swallowed. Once input has landed, it is never tried again. */
async function touch(turn: Turn, command: Exclude<Act, { action: 'dialog' }>, found: Found, point: Point) {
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
      await settle(() => write(turn, command.action, command.text, found, command.target));
      return `${{ fill: 'Filled', type: 'Typed in', press: 'Pressed the key on' }[command.action]} ${element}.`;
  }
}

async function write(
  { driver, signal }: Turn,
  action: 'fill' | 'type' | 'press',
  text: string,
  found: Found,
  target: Query,
) {
  const chord = action === 'press' ? readChord(text) : undefined;
  const how = { replaceWith: action === 'fill' ? text : undefined, atEnd: action === 'type' };
  const state = target.by === 'focus' ? 'focused' : await found.frame.call('focus', found.ref, how);
  if (state === 'lost')
    throw new Failure('wrong_element', `${found.element} does not take the keyboard. Click it first.`);
  if (state === 'refused') {
    throw new Failure(
      'invalid_input',
      `${found.element} does not take that. Write it as 2030-01-31, 14:30, #336699 or a number.`,
    );
  }
  if (chord) await driver.press(...chord);
  else if (action === 'fill' && state !== 'set') await (text ? driver.insert(text) : driver.press('Delete', []));
  for (const character of action === 'type' ? text.replace(/\r\n?/g, '\n') : '') {
    signal.throwIfAborted();
    await (/[ -~\n]/.test(character) ? driver.press(character.replace('\n', 'Enter'), []) : driver.insert(character));
  }
}
