import { atMost } from '../../waiting.ts';
import type { Point } from '../agent-api.ts';
import { agent } from '../engine/agent-script.ts';
import type { Driver } from '../engine/driver.ts';
import { noChooser } from '../engine/faults.ts';
import type { BidiFrame } from './frame.ts';
import type { Events } from './protocol.ts';
import type { Tab } from './tab.ts';

/** WebDriver writes these keys as characters of the private use area. */
const keyCodes: Record<string, number> = {
  ...{ Backspace: 0x03, Tab: 0x04, Enter: 0x06, Shift: 0x08, Control: 0x09, Alt: 0x0a, Escape: 0x0c, Meta: 0x3d },
  ...{ PageUp: 0x0e, PageDown: 0x0f, End: 0x10, Home: 0x11, Insert: 0x16, Delete: 0x17 },
  ...{ ArrowLeft: 0x12, ArrowUp: 0x13, ArrowRight: 0x14, ArrowDown: 0x15 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 0x31 + index])),
};

async function perform(tab: Tab, type: 'pointer' | 'key', actions: object[]): Promise<void> {
  await tab.send('input.performActions', { actions: [{ type, id: type, actions }] });
}

export function point(tab: Tab, { x, y }: Point, { click = false } = {}): Promise<void> {
  const presses = click ? ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 })) : [];
  return perform(tab, 'pointer', [{ type: 'pointerMove', x, y }, ...presses]);
}

export function press(tab: Tab, keys: string[]): Promise<void> {
  const values = keys.map((key) => (keyCodes[key] ? String.fromCharCode(0xe000 + keyCodes[key]) : key));
  return perform(tab, 'key', [
    ...values.map((value) => ({ type: 'keyDown', value })),
    ...values.toReversed().map((value) => ({ type: 'keyUp', value })),
  ]);
}

/** WebDriver has only keys, among which some characters are commands. The editor's own command takes any text. */
export async function insert(frame: BidiFrame, text: string): Promise<void> {
  await frame.evaluate(`document.execCommand('insertText', false, ${JSON.stringify(text)})`);
}

export async function upload(tab: Tab, file: string, to: Parameters<Driver['upload']>[1]): Promise<void> {
  const { context, element } =
    'ref' in to ? await inputOf(to.frame as BidiFrame, to.ref) : await chooserOf(tab, to.openChooser);
  await tab.send('input.setFiles', { context, element: { sharedId: element?.sharedId }, files: [file] });
}

async function inputOf(frame: BidiFrame, ref: number) {
  return { context: frame.context, element: await frame.evaluate(`${agent}.elementOf(${ref})`) };
}

async function chooserOf(tab: Tab, open: () => Promise<void>) {
  let stopListening = () => {};
  const opening = new Promise<Events['input.fileDialogOpened']>((resolve) => {
    stopListening = tab.bidi.on('input.fileDialogOpened', resolve);
  });
  const chooser = await open()
    .then(() => atMost(2000, opening))
    .finally(stopListening);
  if (!chooser?.element) throw noChooser();
  return chooser;
}
