import { createInterface } from 'node:readline';
import { Failure } from '../../contract/failure.ts';
import { encrypt } from '../../journal/encrypted-value.ts';
import { secretKey } from '../../journal/keys.ts';
import { resolveHome } from '../../runtime/home.ts';
import { type Action, exitCodes } from '../invocation.ts';
import { readInput } from '../read-input.ts';

/** The value is never an argument: that would put it in the shell's history and the process list. */
export const secret: Action = async ({ flags, out }) => {
  const clear = process.stdin.isTTY ? await askHidden() : (await readInput()).replace(/\r?\n$/, '');
  if (clear === '') throw new Failure('usage', 'No value was given. Type it at the prompt, or send it on stdin.');

  const value = encrypt(clear, secretKey(resolveHome(flags.home)));
  out.result({ value }, () => [value]);
  if (out.columns && !out.json) out.note('Paste it into the config, in quotes, in place of the clear text.');
  return exitCodes.done;
};

async function askHidden(): Promise<string> {
  // A reader that takes over the terminal and has no output echoes nothing.
  const reader = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write('Value (hidden): ');
  const lines: string[] = [];
  // A paste of many lines arrives at once. None of it may be left for the shell to run.
  reader.on('line', (line) => lines.push(line)).once('line', () => setTimeout(() => reader.close(), 50));
  await new Promise((resolve) => reader.once('close', resolve));
  process.stderr.write('\n');
  return (lines.length > 0 && reader.line ? [...lines, reader.line] : lines).join('\n');
}
