import type { Act, Query, Subject } from '../../../src/contract/browser.ts';
import { Failure } from '../../../src/contract/failure.ts';
import type { Aim, Need } from '../agent-api.ts';
import { type PageFrame, patienceMs } from './driver.ts';
import { describeDialog } from './faults.ts';
import { type Found, retry } from './finder.ts';
import { touch } from './touch.ts';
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
