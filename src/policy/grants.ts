import { posix } from 'node:path';
import type { Effect } from '../contract/effect.ts';
import type { Grant } from '../contract/policy.ts';
import { classOf } from './classes.ts';
import { programOf, readCommandLine, type Words } from './command-line.ts';
import { startsWith } from './command-match.ts';
import { isWithin } from './path-glob.ts';
import { interprets, runners, singleMinded, withSubcommands, wrappers } from './programs.ts';
import { plainHost } from './rules.ts';

/** Whether a grant answers for one effect, or for one command of its line. */
export function grantCovers(grant: Grant, tool: string, effect: Effect, words?: Words): boolean {
  switch (grant.kind) {
    case 'command':
      return (
        words !== undefined && startsWith(words, grant.words) && (!grant.exact || words.length === grant.words.length)
      );
    case 'folder':
      if (effect.kind !== 'files.write') return false;
      return grant.shallow ? posix.dirname(effect.path) === grant.path : isWithin(grant.path, effect.path);
    case 'secret':
      return effect.kind === 'files.read' && effect.path === grant.path;
    case 'host':
      return effect.kind === 'shell.host' && plainHost(effect.host) === grant.host;
    case 'tool':
      return effect.kind === 'custom' && effect.class === 'change' && tool === grant.tool;
  }
}

/** The narrowest grants that would answer for this effect and its like. */
export function grantsFor(tool: string, effect: Effect, roots: readonly string[]): Grant[] {
  switch (effect.kind) {
    case 'files.write': {
      // Consent to a file at the top of the workspace is not consent to the whole of it.
      const path = posix.dirname(effect.path);
      return [roots.includes(path) ? { kind: 'folder', path, shallow: true } : { kind: 'folder', path }];
    }
    case 'files.read':
      return [{ kind: 'secret', path: effect.path }];
    case 'shell.host':
      return [{ kind: 'host', host: plainHost(effect.host) }];
    case 'shell.run': {
      const { plain, commands } = readCommandLine(effect.command);
      const grants = commands.map((words) => commandGrant(words.map(String)));
      return plain && grants.every((grant) => grant !== undefined) ? grants : [];
    }
    default:
      return classOf(effect) === 'change' ? [{ kind: 'tool', tool }] : [];
  }
}

function commandGrant(words: string[]): Grant | undefined {
  const program = programOf(words[0]);
  if (singleMinded.has(program)) return { kind: 'command', words: words.slice(0, 1) };

  // An interpreter with no script of its own runs whatever is piped in, and so does `xargs`.
  const start = wrappers.has(program) ? words.findIndex((word) => interprets(programOf(word))) : 0;
  const operands = words.slice(start + 1);
  const readsProgram =
    operands.every((word) => word.startsWith('-')) || operands.some((word) => /^-s?$|^\/(dev|proc)\//.test(word));
  if (program === 'xargs' || (interprets(programOf(words[start])) && readsProgram)) return undefined;

  const length = runners.has(words[1] ?? '') ? 3 : 2;
  const prefix = words.slice(0, length);
  const names = (word: string) => /^[a-z][\w:.-]*$/i.test(word) && !interprets(word) && !wrappers.has(word);
  const isPrefix =
    withSubcommands.has(program) &&
    prefix.length === length &&
    prefix.slice(1).every((word) => runners.has(word) || names(word));
  return isPrefix ? { kind: 'command', words: prefix } : { kind: 'command', words, exact: true };
}
