import { spawn } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';
import { Failure } from '../../../src/contract/failure.ts';
import type { TaskContext } from '../../workers/task.ts';
import { mebibyte } from '../source.ts';

export interface Report {
  output: string;
  /** What it wrote to stderr. */
  complaint: string;
  /** It met an error, though it may have gone on. */
  troubled: boolean;
}

export interface Invocation {
  flags: string[];
  /** A folder to walk, or open files, which it sees as `/dev/fd/3` and up. */
  over: string | number[];
}

export const firstDescriptor = 3;
const mostOutput = 128 * mebibyte;

/** 1 GiB. ripgrep holds a line whole, however long, and a `.gitignore` can be a link to a device that never ends. */
const withMemoryLimit = 'ulimit -d 1048576 2>/dev/null; exec "$@"';

/**
 * Collects all the output before anything looks at it. So no child is alive while a worker runs a caller's glob, and a
 * worker that has to be terminated leaves none behind.
 */
export function ripgrep({ flags, over }: Invocation, { adopt }: TaskContext): Promise<Report> {
  const descriptors = typeof over === 'string' ? [] : over;
  const paths = typeof over === 'string' ? ['.'] : over.map((_, index) => `/dev/fd/${firstDescriptor + index}`);
  const command = [rgPath, '--no-config', '--color=never', '--null', ...flags, '--', ...paths];
  const child = spawn('/bin/sh', ['-c', withMemoryLimit, 'rg', ...command], {
    cwd: typeof over === 'string' ? over : '/',
    env: {},
    stdio: ['ignore', 'pipe', 'pipe', ...descriptors],
  });
  adopt(child);

  const chunks: Buffer[] = [];
  let length = 0;
  let complaint = '';
  child.stdout?.on('data', (chunk: Buffer) => {
    length += chunk.length;
    if (length > mostOutput) child.kill('SIGKILL');
    else chunks.push(chunk);
  });
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    if (complaint.length < mebibyte) complaint += text;
  });

  return new Promise((resolve, reject) => {
    const fail = (cause: string) => reject(new Failure('search_failed', `${cause}. Try a narrower search.`));
    child.on('error', (error) => reject(new Error(`ripgrep did not start (${error.message})`)));
    child.on('close', (code, signal) => {
      if (length > mostOutput) fail(`The search gave over ${mostOutput / mebibyte} MiB of results`);
      else if (code === null || code > 2) fail(`The search was ended by ${signal ?? `exit code ${code}`}`);
      else resolve({ output: Buffer.concat(chunks).toString(), complaint, troubled: code === 2 });
    });
  });
}
