import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommandLine } from '../../src/policy/command-line.ts';
import { appearsIn } from '../../src/policy/command-match.ts';
import { scratch, writeFiles } from '../support/folders.js';

const lines = Number(process.env.LINES_TO_TRY ?? 500);

/* No piece holds a slash but /dev/null, and none spells a builtin but `:` and `[`, so a line can only reach stubs and its own folder. */
const pieces = [
  ...['p', 'q', ' p', ' q', 'k', '1', '2', '-', '=', 'k=', ':', ',', '..', '+', '@', '%', '^', 'é', '\u00a0', '\r'],
  ...[' ', ' ', ' ', '\t', '\n', ';', '; ', '&', ' && ', '|', ' | ', '|&', '(', ')', '{', '}', '{ ', '; }', '!', '#'],
  ...["'", '"', "''", '""', "'p; q'", '"p q"', "'$(q)'", '\\', '\\\\', '\\ ', '\\"', "\\'", '\\$', '\\\n', ' \\\n'],
  ...['$', '$k', '${', '$(', '$(q)', '$((', '$[', "$'", '$"', "$'\\x71'", '`', '`q`', '<(q)', '~', '*', '?', '[', ']'],
  ...['<', '>', '>&', '<&', ' 2>&1', ' >&-', ' 2>/dev/null', ' &>/dev/null', '<<<', '<<k\n', "<<'k'\n", '<<-k\n'],
  ...['\nk\n', '\n\tk\n', '{k,p}', '{1..2}', '{k}'],
];
const soup = (maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((chosen) => chosen.join(''));
const anyLine = fc.oneof(
  soup(9).map((rest) => `p ${rest}`),
  soup(6).map((rest) => `p${rest}`),
  soup(5).map((quoted) => `p "${quoted}" k`),
  fc.tuple(soup(2), soup(5)).map(([opening, body]) => `p <<k${opening}\n${body}\nk\nq`),
);

/** Runs each line as the shell tool does, among stubs that log their words. Any other name is logged too. */
function runInBash(sources) {
  const root = scratch();
  const log = `printf '%s\\0' "$@" >"$LOG/$BASHPID"`;
  mkdirSync(join(root, 'bin'));
  for (const name of ['p', 'q']) {
    writeFileSync(join(root, 'bin', name), `#!/bin/sh\nprintf '%s\\0' ${name} "$@" >"$LOG/$$"\n`, { mode: 0o755 });
  }
  for (const index of sources.keys()) {
    writeFiles(join(root, `${index}/work`), { k: '', 1: '' });
    mkdirSync(join(root, `${index}/log`));
  }
  // Reading descriptor 9 to its end waits for background commands too.
  const driver = `command_not_found_handle() { ${log}; }; PATH=$PWD/bin; HOME=$PWD; _n=0
    while IFS= read -rd '' _line; do
      _=$(export LOG=$PWD/$_n/log; cd $_n/work; exec 9>&1 </dev/null >/dev/null 2>"$LOG/../errors"; eval -- "$_line")
      _n=$((_n + 1))
    done`;
  const input = sources.map((source) => `${source}\0`).join('');
  spawnSync('bash', ['--norc', '-c', driver], { cwd: root, input, env: { PATH: process.env.PATH, LANG: 'C.UTF-8' } });
  const textOf = (...path) => readFileSync(join(root, ...path), 'utf8');
  return sources.map((source, index) => ({
    source,
    ran: readdirSync(join(root, `${index}/log`)).map((name) => textOf(`${index}/log`, name).split('\0').slice(0, -1)),
    files: readdirSync(join(root, `${index}/work`)).sort(),
    complained: textOf(`${index}/errors`) !== '',
  }));
}

const sample = (wanted, numRuns) => [...new Set(fc.sample(anyLine.filter(wanted), { numRuns }))];
const listed = (commands) => commands.map((words) => JSON.stringify(words)).sort();

test('bash runs exactly the words of a plain line, and writes no file', { timeout: 300_000 }, () => {
  const results = runInBash(sample((source) => readCommandLine(source).plain, lines));
  const disagreements = results.filter(({ source, ran, files, complained }) => {
    const read = listed(readCommandLine(source).commands.filter(([name]) => name !== ':' && name !== '['));
    // A failed redirect or an `||` skips commands. Nothing may add or change one.
    const maySkip = complained || /\|\||(?<!<)<(?!<)/.test(source);
    const agrees = maySkip ? listed(ran).every((words) => read.includes(words)) : `${listed(ran)}` === `${read}`;
    return !agrees || `${files}` !== '1,k';
  });
  expect(disagreements.map((found) => JSON.stringify(found))).toEqual([]);
  expect(results.filter(({ ran }) => ran.length > 0).length).toBeGreaterThan(results.length / 2);
});

test('a command that bash runs is never one that a deny rule overlooks', { timeout: 300_000 }, () => {
  const isOverlooked = (source) => source.includes('q') && appearsIn(readCommandLine(source), ['q']) === 'no';
  const results = runInBash(sample(isOverlooked, lines / 2));
  expect(results.filter(({ ran }) => ran.some(([name]) => name === 'q')).map(({ source }) => source)).toEqual([]);
  expect(results.some(({ ran }) => ran.length > 0)).toBe(true);
});
