import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../support/folders.js';
import { failed, numberedLines, openFiles, succeeded } from './open-files.js';

const filled = (names, content = 'needle\n') => Object.fromEntries(names.map((name) => [name, content]));

/** What a glob and both of grep's engines find, which must be the same files. */
async function found(call, input) {
  const { paths } = (await call('globFiles', { filePattern: '*.txt', ...input })).data;
  for (const query of ['needle', 'need(?=le)']) {
    const { matches } = (await call('grepFiles', { query, filePattern: '*.txt', ...input })).data;
    expect(matches.map(({ path }) => path)).toEqual(paths);
  }
  return paths;
}

test('a listing gives names, types and sizes in order, a page at a time', async () => {
  const { call, workspace } = await openFiles({ 'b.txt': 'abc', 'a/x': '', 'two\nlines': '' });
  symlinkSync('b.txt', workspace.path('c'));
  const first = await call('listDirectory', { limit: 2 });
  expect(first.text).toBe('a/\nb.txt\t3 bytes\n[2 of 4. Go on with offset=2.]');
  expect(first.data.entries[1]).toEqual({ name: 'b.txt', type: 'file', size: 3 });
  expect((await call('listDirectory', { offset: 2 })).text).toBe('c\tlink\n"two\\nlines"\t0 bytes');
  expect((await call('listDirectory', { offset: 9 })).text).toContain('the total is 4');
});

test.each([
  ['*.ts', ['.hidden/d.ts', 'a.ts', 'src/b.ts']],
  ['./*.ts', ['a.ts']],
  ['src/**/*.{ts,js}', ['src/b.ts', 'src/deep/c.js']],
  ['src/', ['src/b.ts', 'src/deep/c.js']],
  ['!*.ts', ['--help', 'app/(shop)/[id]/page.tsx', 'src/deep/c.js']],
  ['app/(shop)/[id]/*', ['app/(shop)/[id]/page.tsx']],
  ['--help', ['--help']],
])('the glob %s finds its files', async (filePattern, paths) => {
  const names = [
    'a.ts',
    'src/b.ts',
    'src/deep/c.js',
    '.hidden/d.ts',
    'app/(shop)/[id]/page.tsx',
    '--help',
    '.git/e.ts',
  ];
  expect(await found((await openFiles(filled(names))).call, { filePattern })).toEqual(paths);
});

test.each(['a repository', 'a plain folder'])('searches honour .gitignore in %s', async (kind) => {
  const { call, workspace } = await openFiles({
    ...filled(['a.txt', 'skip.txt', 'dist/b.txt', 'src/skip.txt', 'src/gen.txt', 'src/c.txt']),
    '.gitignore': 'dist/\nskip.txt\n',
    'src/.gitignore': 'gen.txt\n',
    '.ignore': 'a.txt\n!skip.txt\n',
  });
  if (kind === 'a repository') mkdirSync(workspace.path('.git'));
  expect(await found(call)).toEqual(['a.txt', 'src/c.txt']);
  expect(await found(call, { path: 'src' })).toEqual(['src/c.txt']);
  expect(await found(call, { path: 'dist' })).toEqual(['dist/b.txt']);
});

test("neither a stray .gitignore above the workspace nor the user's ripgrep config changes a search", async () => {
  const { call, place } = await openFiles(filled(['a.txt']));
  writeFiles(place.root, { '.gitignore': '*\n', rgrc: '--invert-match\n--glob=!*.txt\n' });
  vi.stubEnv('RIPGREP_CONFIG_PATH', `${place.root}/rgrc`);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await found(call)).toEqual(['a.txt']);
});

test('nothing that is hidden or behind a link shows, whatever .gitignore says', async () => {
  const files = { ...filled(['a.txt', 'vault/b.txt', '.ssh/c.txt']), '.gitignore': '!vault/**\n!.ssh/**\n' };
  const { call, workspace, place } = await openFiles(files, {
    config: { rules: [{ path: 'vault', decision: 'deny' }] },
  });
  writeFiles(place.root, filled(['out/d.txt']));
  symlinkSync('../out', workspace.path('out'));
  symlinkSync('../out/d.txt', workspace.path('d.txt'));
  expect(await found(call)).toEqual(['a.txt']);
  expect((await call('listDirectory', {})).text).not.toMatch(/vault|ssh/);
});

test('a search of a folder tells nothing of what a guarded file holds', async () => {
  const files = filled(['.env', 'tls.key', 'hr/pay.txt', '.env.example']);
  const { call } = await openFiles(files, { config: { rules: [{ path: 'hr', decision: 'ask' }] } });
  for (const query of ['needle', 'need(?=le)']) {
    expect((await call('grepFiles', { query })).data).toEqual({
      matches: [{ path: '.env.example', line: 1 }],
      total: 1,
    });
  }
  expect((await call('grepFiles', { query: 'needle', path: '.env' })).text).toBe('.env:1:needle');
});

test('pages of matches cover every file in order, with nothing missed or repeated', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `f${String(index).padStart(3, '0')}`);
  const { call } = await openFiles(filled(names, numberedLines(3)));
  const seen = [];
  for (let offset = 0; offset !== undefined; ) {
    const { data } = await call('grepFiles', { query: 'line', offset, limit: 400 });
    seen.push(...data.matches);
    offset = data.next;
  }
  expect(seen).toEqual(names.flatMap((path) => [1, 2, 3].map((line) => ({ path, line }))));
});

test('grep reads lines as a read does, and passes over binary files', async () => {
  const { call } = await openFiles({
    bom: '\ufeffCafé\n',
    crlf: 'café\r\n',
    nfd: 'cafe\u0301',
    wide: Buffer.from('\ufeffcafé\r\n', 'utf16le'),
    binary: 'café\n\0',
  });
  for (const query of ['^café$', '^(?=c)café$']) {
    const { text } = await call('grepFiles', { query, ignoreCase: true });
    expect(text).toBe('bom:1:Café\ncrlf:1:café\nnfd:1:cafe\u0301\nwide:1:café');
  }
  expect(await call('grepFiles', { query: 'caf', path: 'binary' })).toMatchObject(failed('binary_file'));
});

test('a query that looks like a flag is searched for, and a long line is cut', async () => {
  const { call } = await openFiles({ 'a.txt': '--files\n', 'b.js': `min${'x'.repeat(100_000)}` });
  expect((await call('grepFiles', { query: '--files' })).text).toBe('a.txt:1:--files');
  expect((await call('grepFiles', { query: 'min' })).text).toMatch(/^b\.js:1:minx{300,400}…$/);
});

test('a bad pattern is an error, even where there is nothing to search', async () => {
  const { call } = await openFiles();
  for (const query of ['(', '[a', 'a{2,1}', '(?=a)(', 'a\nb', 'a\0']) {
    expect(await call('grepFiles', { query })).toMatchObject(failed('invalid_pattern'));
  }
  for (const filePattern of ['[a', '{a,b', '../*', '/elsewhere/*']) {
    expect(await call('globFiles', { filePattern })).toMatchObject(failed('invalid_pattern'));
  }
  expect(await call('grepFiles', { query: 'a' })).toMatchObject({ ...succeeded, data: { total: 0 } });
  expect(await call('grepFiles', { query: 'a', path: 'nope' })).toMatchObject(failed('not_found'));
});

test('a query that would backtrack for ever either finishes or fails its own call', async () => {
  const { call } = await openFiles({ 'a.txt': `${'a'.repeat(60)}!\n` });
  const [linear, backtracking] = await Promise.all(
    ['^(a+)+$', '^(a+)+\\1$'].map((query) => call('grepFiles', { query })),
  );
  expect(linear).toMatchObject({ ...succeeded, data: { total: 0 } });
  expect(backtracking).toMatchObject(failed('search_failed'));
});

test('a glob that backtracks for ever stalls no other call, and can be cancelled', async () => {
  const { call } = await openFiles(filled(['a'.repeat(200)]));
  const stop = new AbortController();
  const stuck = call('globFiles', { filePattern: `${'*a'.repeat(20)}*b` }, { signal: stop.signal });
  for (let round = 0; round < 5; round++) expect((await call('grepFiles', { query: 'needle' })).data.total).toBe(1);
  stop.abort();
  expect(await stuck).toMatchObject({ status: 'cancelled' });
});

test('a query cannot learn what a secret holds by backtracking on it', async () => {
  const names = ['.env', '.ssh/id', 'a [b]{c,d}*/é.pem', 'a\\b/!#.key', 'two\nlines/.env.prod\t', 'x/.env.local '];
  const { call } = await openFiles({ ...filled(names, `${'a'.repeat(60)}!\n`), 'plain.txt': 'aa\n' });
  expect(await call('grepFiles', { query: '^(a+)+\\1$' })).toMatchObject({ ...succeeded, text: 'plain.txt:1:aa' });
});

test.runIf(process.platform === 'linux')('a huge .gitignore fails the search before it exhausts memory', async () => {
  const { call, workspace } = await openFiles({ '.gitignore': '' });
  truncateSync(workspace.path('.gitignore'), 2 ** 31);
  expect(await call('globFiles', { filePattern: '*' })).toMatchObject(failed('search_failed'));
});

test('a .gitignore that is a pipe holds up its own search only until that is cancelled', async () => {
  const { call, workspace } = await openFiles(filled(['a/a.txt', 'b/b.txt']));
  execFileSync('mkfifo', [workspace.path('a/.gitignore')]);
  const stop = new AbortController();
  const stuck = call('globFiles', { filePattern: '*', path: 'a' }, { signal: stop.signal });
  expect(await found(call, { path: 'b' })).toEqual(['b/b.txt']);
  stop.abort();
  expect(await stuck).toMatchObject({ status: 'cancelled' });
});
