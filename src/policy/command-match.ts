import { type CommandLine, programOf, type Words } from './command-line.ts';
import { wrappers } from './programs.ts';

export type Match = 'yes' | 'maybe' | 'no';

/** For `allow` and grants: the very words, from the start. */
export function startsWith(words: Words, leading: Words): boolean {
  return leading.length > 0 && leading.every((word, index) => word !== undefined && word === words[index]);
}

/**
 * For `ask` and `deny`: the command anywhere in the line, also behind a wrapper, by its full path, or with options in
 * between. It is `maybe` where that depends on a word that is known only when the line runs.
 */
export function appearsIn(line: CommandLine, leading: Words): Match {
  const commands = [...line.commands, ...line.nested];
  if (commands.some((words) => runs(words, leading, false))) return 'yes';
  return line.broken || commands.some((words) => runs(words, leading, true)) ? 'maybe' : 'no';
}

function runs(words: Words, [program, ...rest]: Words, guess: boolean): boolean {
  const wrapped = wrappers.has(programOf(words[0]));
  const options = rest.filter(isOption);
  if (!options.every((option) => words.some((word) => carries(word, option)))) return false;

  // One pass: `reached` holds how many of the operands each reading of the words so far has matched.
  const operands = rest.filter((word) => !isOption(word));
  let reached = new Set<number>();
  for (const [index, word] of words.entries()) {
    const unknown = guess && word === undefined;
    const next = new Set(isOption(word) || isOption(words[index - 1]) ? reached : []);
    for (const count of reached) if (unknown || word === operands[count]) next.add(count + 1);
    const names = word === undefined ? unknown && index === 0 : programOf(word) === programOf(program);
    if (names && (index === 0 || wrapped)) next.add(0);
    if (next.has(operands.length)) return true;
    reached = next;
  }
  return false;
}

function isOption(word: string | undefined): word is string {
  return word?.startsWith('-') ?? false;
}

/** `-fr` and `-rfv` carry `-rf`, and `--force=yes` carries `--force`. */
function carries(word: string | undefined, option: string): boolean {
  if (word === undefined) return false;
  if (word === option || word.startsWith(`${option}=`)) return true;
  return [word, option].every((flags) => /^-[a-z]+$/i.test(flags)) && [...option].every((flag) => word.includes(flag));
}
