import { posix } from 'node:path';
import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import { shells, wrappers } from './programs.ts';

/** A command's words as the program gets them. `undefined` stands for a word that is known only when it runs. */
export type Words = readonly (string | undefined)[];

export interface CommandLine {
  /** The simple commands of the line, at any depth. */
  commands: Words[];
  /** Those inside text that the line hands to another shell, as in `sh -c` and `eval`. */
  nested: Words[];
  /** The line is literal commands and nothing else: no expansion, assignment, control flow or write to a file. */
  plain: boolean;
  /** The grammar could not account for all of it. */
  broken: boolean;
}

const literalNodes = new Set(['Word', 'Literal', 'SingleQuoted', 'DoubleQuoted']);
const plainNodes = new Set([
  ...literalNodes,
  ...['Script', 'Statement', 'AndOr', 'Pipeline', 'Command', 'Subshell', 'BraceGroup', 'CompoundList', 'Redirected'],
  ...['Redirect', 'FileDescriptor', 'HereString', 'HereDoc', 'HereDocDelimiter', 'HereDocBody'],
]);

/** Bash and the grammar may disagree on where a word ends if it holds one of these, or a line continuation. */
const unsure = /[^\P{Cc}\n\t]|\\\n/u;
const deepestShell = 4;

export function readCommandLine(source: string, depth = 0): CommandLine {
  const line: CommandLine = {
    commands: [],
    nested: [],
    plain: !unsure.test(source.replaceAll(' \\\n', ' ')),
    broken: false,
  };
  const pending: SyntaxNode[] = [parse(source)];
  for (const node of pending) {
    if (node.type === 'Script' && node.errors?.length) line.broken = true;
    if (node.type === 'Command') line.commands.push(wordsOf(node));
    if (!plainNodes.has(node.type) || (node.type === 'Redirect' && !isHarmless(node))) line.plain = false;
    forEachChild(node, (child) => void pending.push(child));
  }
  for (const script of line.commands.flatMap(scriptsIn)) {
    const inner = depth < deepestShell ? readCommandLine(script, depth + 1) : undefined;
    line.nested = line.nested.concat(inner?.commands ?? [], inner?.nested ?? []);
    line.broken ||= !inner;
  }
  line.plain &&= !line.broken && line.commands.every((words) => words.length > 0 && !words.includes(undefined));
  return line;
}

export const programOf = (word: string | undefined) => posix.basename(word ?? '');

function wordsOf({ name, args }: Command): Words {
  return (name ? [name, ...args] : []).map((word) => (word.type === 'Word' ? literal(word) : undefined));
}

function literal(word: SyntaxNode & { text: string; value: string }): string | undefined {
  const expandsHome = /^~|^\w+=(?:.*:)?~/s.test(word.text);
  return isLiteral(word) && !expandsHome ? word.value : undefined;
}

function isLiteral(node: SyntaxNode): boolean {
  const parts: SyntaxNode[] = [];
  forEachChild(node, (child) => void parts.push(child));
  return (literalNodes.has(node.type) || node.type === 'AnsiCQuoted') && parts.every(isLiteral);
}

function isHarmless({ operator, target }: Redirect): boolean {
  const name = target && literal(target);
  if (name === undefined) return false;
  if (operator === '<') return !/^\/dev\/(?:tcp|udp)\//.test(name);
  return name === '/dev/null' || ((operator === '>&' || operator === '<&') && /^(?:\d+|-)$/.test(name));
}

function scriptsIn(words: Words): string[] {
  const programs = wrappers.has(programOf(words[0])) ? words.map(programOf) : [programOf(words[0])];
  const start = programs.findIndex((program) => program === 'eval' || shells.has(program));
  if (start < 0) return [];
  const rest = words.slice(start + 1).map((word) => word ?? '$unknown');
  if (programs[start] === 'eval') return [rest.join(' ')];
  const flag = rest.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  return flag < 0 ? [] : rest.slice(flag + 1);
}
