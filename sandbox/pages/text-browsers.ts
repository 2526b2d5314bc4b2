import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type TextBrowser, textBrowsers } from '../../src/contract/documents.ts';
import { codeOf, Failure } from '../../src/contract/failure.ts';
import { hostPrograms } from '../process/host-programs.ts';

export interface Program {
  name: TextBrowser;
  file: string;
}

/** A file rather than stdin, which links cannot read. */
const page = 'page.html';
const flags: Record<TextBrowser, string> = {
  lynx: '-cfg=/dev/null -localhost -restrictions=all -nolist -nomargins -width=120 -assume_charset=utf-8 -display_charset=utf-8',
  links: '-no-connect -html-margin 0 -width 120 -html-assume-codepage utf-8 -codepage utf-8',
  w3m: '-no-cookie -no-graph -cols 120 -T text/html -I UTF-8 -O UTF-8',
};

/** These hold even if we are killed before the program ends: a minute of processor time, and 1 GB. */
const limits = 'ulimit -c 0; ulimit -t 60; ulimit -d 1048576; exec "$@"';
const mostOutput = 4_000_000;

/** The preferred browser, or else the first that is installed outside the folders that tools can write to. */
export function findTextBrowser(writable: readonly string[], preferred?: TextBrowser): Program {
  const programs = hostPrograms(process.env.PATH ?? '', writable);
  for (const name of new Set([preferred ?? [], textBrowsers].flat())) {
    try {
      return { name, file: programs.find(name) };
    } catch {
      // The next may be there.
    }
  }
  throw new Failure('not_installed', 'No text browser is installed. Install lynx, links or w3m, or use web_fetch.');
}

export async function layOut(program: Program, html: string, signal: AbortSignal): Promise<string> {
  // A home of its own keeps the user's settings from the program, and links sleeps if it has none.
  const home = await mkdtemp(join(tmpdir(), 'toolwarden-page-'));
  try {
    await writeFile(join(home, page), html);
    signal.throwIfAborted();
    return tidy(await dump(program, home, signal));
  } finally {
    await rm(home, { recursive: true, force: true, maxRetries: 2 });
  }
}

/** The programs pad lines and leave gaps, which costs tokens and says nothing. */
function tidy(text: string): string {
  const lines = text.split('\n').map((line) => line.trimEnd());
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

function dump({ name, file }: Program, home: string, signal: AbortSignal): Promise<string> {
  const args = ['-c', limits, 'sh', file, ...flags[name].split(' '), '-dump', page];
  const env = { HOME: home, TMPDIR: home, LC_ALL: 'C.UTF-8' };
  return new Promise((resolve, reject) => {
    const options = { cwd: home, env, maxBuffer: mostOutput, killSignal: 'SIGKILL' } as const;
    const child = execFile('/bin/sh', args, options, (error, text) => {
      signal.removeEventListener('abort', kill);
      if (signal.aborted) return reject(signal.reason);
      if (!error) return resolve(text);
      if (codeOf(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        return resolve(`${text}…\n[Cut: ${name} wrote too much]`);
      const ending = error.signal ?? `code ${error.code}`;
      reject(new Failure('browser_failed', `${name} ended with ${ending} on this page. Try web_fetch.`));
    });
    // `execFile` takes a signal too, but answers it with a SIGTERM that can be ignored.
    const kill = () => child.kill('SIGKILL');
    signal.addEventListener('abort', kill);
    child.stdin?.end();
  });
}
