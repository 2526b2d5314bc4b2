import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { Failure } from '../../src/contract/failure.ts';
import { isWithin } from '../../src/policy/path-glob.ts';
import { realOf } from './protection/raw-path.ts';

export interface HostPrograms {
  /** The folders of PATH that no command can write to, as PATH spells them. */
  folders: readonly string[];
  find(name: string): string;
  output(
    name: string,
    args: string[],
    options?: { input?: string; cwd?: string; env?: NodeJS.ProcessEnv },
  ): Promise<string>;
}

/**
 * The programs that Toolwarden itself runs outside the sandbox. `npx` puts the workspace's `node_modules/.bin` on PATH,
 * where a command could leave a `bwrap` of its own, so writable folders are never searched.
 */
export function hostPrograms(path: string, writable: readonly string[]): HostPrograms {
  const isOutOfReach = (entry: string | undefined) =>
    entry !== undefined && !writable.some((root) => root !== '/' && isWithin(root, entry));
  const isTrusted = (entry: string) => isAbsolute(entry) && isOutOfReach(entry) && isOutOfReach(realOf(entry));
  const folders = [...new Set([...path.split(':'), '/usr/bin', '/bin'])].filter(isTrusted);
  const found = new Map<string, string>();

  function find(name: string): string {
    const program =
      found.get(name) ??
      folders.map((folder) => join(folder, name)).find((file) => isRunnable(file) && isTrusted(file));
    if (!program) throw new Failure('sandbox_failed', `${name} is not installed`);
    found.set(name, program);
    return program;
  }

  return {
    folders,
    find,
    output: (name, args, { input, cwd = '/', env = {} } = {}) =>
      new Promise((resolve, reject) => {
        const options = { cwd, env, timeout: 10_000, maxBuffer: 16 * 1024 * 1024 };
        const child = execFile(find(name), args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
        child.stdin?.on('error', () => {}).end(input);
      }),
  };
}

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
