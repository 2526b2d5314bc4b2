import type { Query } from '../../../src/contract/browser.ts';
import { Failure } from '../../../src/contract/failure.ts';
import type { Driver } from './driver.ts';
import type { Found } from './finder.ts';
import { readChord } from './keys.ts';
import type { Turn } from './visit.ts';

interface Writing {
  action: 'fill' | 'type' | 'press';
  target: Query;
  text: string;
}

const done = { fill: 'Filled', type: 'Typed in', press: 'Pressed the key on' };

export async function write(turn: Turn, writing: Writing, found: Found): Promise<string> {
  const strokes = strokesOf(writing, turn.driver);
  let isAllSent = false;
  await turn.settle(found.frame, async () => {
    const isSet = await focus(writing, found);
    for (const [index, stroke] of isSet ? [] : strokes.entries()) {
      turn.signal.throwIfAborted();
      // The last one has done its job even if it is never answered.
      isAllSent = index === strokes.length - 1;
      await stroke();
    }
    isAllSent = true;
  });
  if (isAllSent) return `${done[writing.action]} ${found.element}.`;
  return `A dialog or another page came in between, so ${found.element} may not have got it all.`;
}

function strokesOf({ action, text }: Writing, driver: Driver): (() => Promise<void>)[] {
  if (action === 'fill') return [() => (text ? driver.insert(text) : driver.press('Delete', []))];
  if (action === 'press') {
    const chord = readChord(text);
    return [() => driver.press(...chord)];
  }
  const type = (character: string) =>
    /[ -~\n]/.test(character) ? driver.press(character.replace('\n', 'Enter'), []) : driver.insert(character);
  return Array.from(text.replace(/\r\n?/g, '\n'), (character) => () => type(character));
}

/** True if the value is in already, since such a field takes no typing. */
async function focus({ action, target, text }: Writing, { frame, ref, element }: Found): Promise<boolean> {
  if (target.by === 'focus') return false;
  const how = { replaceWith: action === 'fill' ? text : undefined, atEnd: action === 'type' };
  const state = await frame.call('focus', ref, how);
  if (state === 'lost') throw new Failure('wrong_element', `${element} does not take the keyboard. Click it first.`);
  if (state !== 'refused') return state === 'set';
  const advice = 'Write it as 2030-01-31, 14:30, #336699 or a number.';
  throw new Failure('invalid_input', `${element} does not take that. ${advice}`);
}
