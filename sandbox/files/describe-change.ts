import { isUtf8 } from 'node:buffer';
import { count, quoted } from '../../src/tools/files/wording.ts';
import { formatOf, isBinary } from './codec.ts';
import type { Change } from './store.ts';
import { unifiedHunks } from './unified-hunks.ts';

/** What a rehearsal knows of one file. */
export interface Rehearsed {
  name: string;
  /** Absent for a new file. */
  size?: number;
  /** Each is absent where the file is too large to hold. */
  before?: Buffer;
  after?: Buffer;
  changes: Change[];
  /** Nothing of the old content may be shown. */
  withheld: boolean;
  /** The code that an edit would fail with. */
  refusal?: string;
}

/** A unified diff. What it cannot show, it says in a line that starts with a backslash, as no line of content does. */
export async function describeChange(file: Rehearsed, sawSecrets: boolean): Promise<string> {
  const body = sawSecrets ? note('The tool read a secret file, so what it writes is withheld.') : await bodyOf(file);
  const side = (prefix: string) => quoted(file.name.startsWith('/') ? file.name : `${prefix}/${file.name}`);
  return body && `--- ${file.size === undefined ? '/dev/null' : side('a')}\n+++ ${side('b')}\n${body}`;
}

async function bodyOf({ size, before, after, changes, withheld, refusal }: Rehearsed): Promise<string> {
  if (refusal) return note(`This edit does not apply to the file as it is (${refusal}), so it would change nothing.`);
  const encoding = changes.at(-1)?.encoding;
  if (size === undefined) return after ? (await added(after, encoding)) || note('The new file is empty.') : '';
  if (!withheld && before && after?.equals(before)) return '';

  if (withheld || !before || !after || (!encoding && isBinary(before))) {
    const reason = withheld ? 'is withheld, as reading it needs consent' : 'is binary or too large to compare';
    const fate = changes.every(({ append }) => append) ? 'This is appended:' : 'All or part of it gives way to this:';
    const supplied = await Promise.all(changes.map((change) => added(Buffer.from(change.supplied))));
    const outcome = after ? `, and ${after.length} afterwards` : '';
    return note(`The old content (${count(size, 'byte')}${outcome}) ${reason}. ${fate}`) + supplied.join('');
  }

  const [old, next] = [await decoded(before, encoding), await decoded(after, encoding)];
  if (next.isOpaque) return note(`All of its text gives way to ${count(after.length, 'byte')} of binary content.`);
  const conversion =
    old.format === next.format ? '' : note(`The encoding changes from ${old.format} to ${next.format}.`);
  return conversion + unifiedHunks(old.text, next.text) || note('Only bytes that are not valid text change.');
}

async function added(bytes: Buffer, encoding?: string): Promise<string> {
  const { text, isOpaque } = await decoded(bytes, encoding);
  return isOpaque ? note(`${count(bytes.length, 'byte')} of binary content.`) : unifiedHunks('', text);
}

async function decoded(bytes: Buffer, encoding?: string) {
  const { codec, start } = await formatOf(bytes, encoding);
  const isPlain = start === 0 && !encoding;
  const name = isPlain && !isUtf8(bytes) ? 'one that is not UTF-8' : codec.name;
  return {
    text: codec.decode(bytes.subarray(start)),
    format: start > 0 ? `${name} with a byte-order mark` : name,
    // A NUL byte alone must not hide a script from the approver.
    isOpaque: isPlain && !isUtf8(bytes) && isBinary(bytes),
  };
}

const note = (text: string) => `\\ ${text}\n`;
