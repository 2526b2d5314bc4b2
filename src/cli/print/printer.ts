import type { CallError } from '../../contract/outcome.ts';
import { visible } from '../../contract/visible.ts';
import { type Paint, painterFor } from './style.ts';

export interface Printer {
  readonly json: boolean;
  /** The width of the terminal, if stdout is one. */
  readonly columns?: number;
  /** Prints the command's result: `value` under `--json`, and otherwise the lines that `render` makes. */
  result(value: unknown, render: (paint: Paint) => string[]): void;
  /** Prints a remark on stderr. */
  note(message: string): void;
  error(error: CallError): void;
}

/** JSON with the same meaning, in which nothing can act on a terminal or hide in it. */
export function visibleJson(json: string): string {
  const spell = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[^\n -~]/gu, (character) =>
    visible(character) === character ? character : character.split('').map(spell).join(''),
  );
}

export function createPrinter(json: boolean): Printer {
  const { stdout, stderr } = process;

  function printJson(value: unknown): void {
    stdout.write(`${stdout.isTTY ? visibleJson(JSON.stringify(value, null, 2)) : JSON.stringify(value)}\n`);
  }

  return {
    json,
    columns: stdout.isTTY ? stdout.columns || 80 : undefined,
    result(value, render) {
      if (json) return printJson(value);
      const lines = render(painterFor(stdout));
      if (lines.length > 0) stdout.write(`${lines.join('\n')}\n`);
    },
    note(message) {
      stderr.write(`${painterFor(stderr)('dim', message)}\n`);
    },
    error(error) {
      if (json) printJson({ error });
      stderr.write(`${painterFor(stderr)('red', 'error:')} ${visible(error.message)}\n`);
    },
  };
}
