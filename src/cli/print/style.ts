import type { WriteStream } from 'node:tty';
import { styleText } from 'node:util';
import type { Status } from '../../contract/outcome.ts';
import { visible } from '../../contract/visible.ts';

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'magenta';

/** Makes text safe to show, and colours it where the stream takes colour. */
export type Paint = (colour: Colour | undefined, text: string) => string;

export function painterFor(stream: WriteStream): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return (colour, text) =>
    coloured && colour ? styleText(colour, visible(text), { validateStream: false }) : visible(text);
}

export const statusColours: Record<Status, Colour> = {
  requested: 'cyan',
  awaiting_approval: 'yellow',
  executing: 'cyan',
  succeeded: 'green',
  failed: 'red',
  denied: 'red',
  cancelled: 'magenta',
  timed_out: 'red',
  interrupted: 'magenta',
};

const diffColours: Record<string, Colour> = { '+': 'green', '-': 'red', '@': 'cyan' };

export function diffLines(diff: string, paint: Paint): string[] {
  return linesOf(diff).map((line) => paint(diffColours[line.charAt(0)], line));
}

export function linesOf(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}
