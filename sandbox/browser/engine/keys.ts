import { Failure } from '../../../src/contract/failure.ts';

const modifiers = ['Control', 'Shift', 'Alt', 'Meta'];
const named = [
  ...modifiers,
  ...['Enter', 'Tab', 'Escape', 'Backspace', 'Delete', 'Insert', 'Home', 'End', 'PageUp', 'PageDown'],
  ...['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`)],
];

const spellings = new Map([
  ...named.map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({ ctrl: 'Control', cmd: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter', del: 'Delete' }),
  ...Object.entries({ space: ' ', up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' }),
]);

/** Reads `Enter`, `a` or `ctrl+shift+Tab`. */
export function readChord(written: string): [key: string, modifiers: string[]] {
  const keys = written
    .split(/(?<=.)\+(?=.)/)
    .map((key) => (/^[ -~]$/.test(key) ? key : spellings.get(key.trim().toLowerCase())));
  const [key, held] = [keys.at(-1), keys.slice(0, -1).map(String)];
  if (key && held.every((name) => modifiers.includes(name))) return [key, held];
  throw new Failure(
    'invalid_input',
    'That is not a key. Give one such as Enter, ArrowDown, a or Control+a. For text, use type.',
  );
}
