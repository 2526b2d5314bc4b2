import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Failure } from '../../contract/failure.ts';
import { expandTilde } from '../home.ts';
import { explainIssues } from './explain-issues.ts';
import type { Problem } from './problem.ts';
import { reveal } from './reveal.ts';
import { type Config, configSchema } from './schema.ts';
import { readToml } from './toml-file.ts';

export interface LoadedConfig {
  config: Config;
  /** The file that was read, if any. */
  file?: string;
  /** The clear text of every `enc2:` value and of every entry in `[secrets]`. */
  secrets: string[];
}

const mostProblems = 10;

export function configPath(named: string | undefined, home: string): string {
  return named === undefined ? join(home, 'config.toml') : resolve(expandTilde(named));
}

export function loadConfig(source: string | Record<string, unknown> | undefined, home: string): LoadedConfig {
  if (typeof source === 'object') return check(source, home, () => 'config');

  const file = configPath(source, home);
  // A link that leads nowhere counts as a file: starting without its rules would be unsafe.
  if (source === undefined && !lstatSync(file, { throwIfNoEntry: false })) return loadConfig({}, home);

  const { settings, lineOf } = readToml(file);
  return { ...check(settings, home, ({ path }) => `${file}:${lineOf(path)}`), file };
}

function check(written: unknown, home: string, locate: (problem: Problem) => string): LoadedConfig {
  const { settings, secrets, problems } = reveal(written, home);
  // Compiling a parser takes longer than this one use of it.
  const { data: config, error } = configSchema.safeParse(settings, { jitless: true });
  if (error) problems.push(...explainIssues(error.issues, settings));
  if (!config || problems.length > 0) {
    const lines = problems.slice(0, mostProblems).map((problem) => `${locate(problem)}: ${problem.message}`);
    throw new Failure('invalid_config', lines.join('\n'));
  }

  const named = Object.values(config.secrets).map(({ value, env }) => (env ? process.env[env] : value));
  return { config, secrets: [...new Set([...secrets, ...named])].filter((secret): secret is string => !!secret) };
}
