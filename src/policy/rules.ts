import picomatch from 'picomatch';
import type { Effect } from '../contract/effect.ts';
import { covers, readPattern } from '../contract/hosts.ts';
import type { Bounds, Finding, Rule } from '../contract/policy.ts';
import { type CommandLine, readCommandLine, type Words } from './command-line.ts';
import { appearsIn, startsWith } from './command-match.ts';
import { hostOf } from './network.ts';
import { pathGlob } from './path-glob.ts';

export interface CompiledRule {
  name: string;
  /** What an `ask` or `deny` rule says about a whole call, if it applies. */
  restricts(tool: string, effects: readonly Effect[], lineOf: (command: string) => CommandLine): Finding | undefined;
  /** Whether an `allow` rule answers for one effect, or for one command of its line. */
  allows(tool: string, effect: Effect, words?: Words): boolean;
}

export function compileRule(rule: Rule, index: number, bounds: Bounds): CompiledRule {
  const name = `rules[${index}]`;
  const isTool = rule.tool ? picomatch(rule.tool) : () => true;
  const isPath = rule.path ? pathGlob(rule.path, rule.decision, bounds) : undefined;
  const leading = rule.command ? leadingWords(rule.command) : undefined;
  const host = readPattern(rule.host ?? '');
  const isHost = (effect: Effect) => [hostOf(effect)].some((target) => target && covers(host, target));
  const isPlace = (effect: Effect) =>
    'path' in effect && (isPath?.(effect.path) || (effect.via && isPath?.(effect.via)));
  const what = [rule.tool, rule.command, rule.path, rule.host].filter(Boolean).join(', ');
  const why = rule.reason ? ` ${rule.reason}` : '';

  return {
    name,
    restricts(tool, effects, lineOf) {
      if (rule.decision === 'allow' || !isTool(tool)) return undefined;
      if ((isPath && !effects.some(isPlace)) || (rule.host && !effects.some(isHost))) return undefined;
      const matches = leading
        ? effects.map((effect) => (effect.kind === 'shell.run' ? appearsIn(lineOf(effect.command), leading) : 'no'))
        : ['yes'];
      if (matches.includes('yes') && rule.decision === 'deny') {
        const reason = `A rule (${what}) denies this.${why} Do not work around it: go on without it, or ask the user.`;
        return { verdict: 'deny', rule: name, code: 'denied_by_rule', reason };
      }
      if (matches.includes('yes')) return { verdict: 'ask', rule: name, reason: `A rule (${what}) asks first.${why}` };
      if (!matches.includes('maybe')) return undefined;
      return { verdict: 'ask', rule: name, reason: `A rule (${what}) may apply, depending on how this expands.${why}` };
    },

    allows(tool, effect, words) {
      if (rule.decision !== 'allow' || !isTool(tool) || (rule.host && !isHost(effect))) return false;
      if (isPath && !('path' in effect && isPath(effect.path))) return false;
      if (leading) return words !== undefined && startsWith(words, leading);
      // A command's path is only where it starts, so a rule about files says nothing for it.
      return !(isPath && effect.kind === 'shell.run');
    },
  };
}

/** Quotes count as in the shell. What the shell would expand is taken as it is written. */
function leadingWords(command: string): Words {
  const { plain, commands } = readCommandLine(command);
  return plain && commands.length === 1 ? commands.flat() : command.trim().split(/\s+/);
}
