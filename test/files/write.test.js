import { execFile } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { claimDraft } from '../../sandbox/files/draft.ts';
import { failed, openFiles, succeeded } from './open-files.js';

test('a write makes parent folders, stores exactly what was sent and leaves nothing else', async () => {
  const { call, workspace } = await openFiles();
  const outcome = await call('writeFile', { path: 'a/b/c.txt', content: 'é\r\n\n' });
  expect(outcome).toMatchObject({ ...succeeded, data: { created: true, bytes: 5 } });
  expect(workspace.read('a/b/c.txt')).toBe('é\r\n\n');
  expect(readdirSync(workspace.path('a/b'))).toEqual(['c.txt']);
});

test('create refuses a file that exists, and leaves no draft', async () => {
  const { call, workspace } = await openFiles({ 'a.txt': 'old' });
  expect(await call('writeFile', { path: 'a.txt', content: 'new', mode: 'create' })).toMatchObject(
    failed('already_exists'),
  );
  expect(workspace.read('a.txt')).toBe('old');
  expect(readdirSync(workspace.path('.'))).toEqual(['a.txt']);
});

test.each([0o755, 0o600, 0o666])('a write and an edit keep mode %i', async (mode) => {
  const { call, workspace } = await openFiles({ 'run.sh': 'old' });
  chmodSync(workspace.path('run.sh'), mode);
  expect(await call('writeFile', { path: 'run.sh', content: 'new' })).toMatchObject(succeeded);
  expect(await call('strReplace', { path: 'run.sh', old_string: 'new', new_string: 'newer' })).toMatchObject(succeeded);
  expect(statSync(workspace.path('run.sh')).mode & 0o777).toBe(mode);
});

test.skipIf(process.getuid() === 0)('a read-only file is not replaced', async () => {
  const { call, workspace } = await openFiles({ 'a.txt': 'old' });
  chmodSync(workspace.path('a.txt'), 0o444);
  expect(await call('writeFile', { path: 'a.txt', content: 'new' })).toMatchObject(failed('permission_denied'));
});

test('a program that has the file open sees the whole old content during an overwrite', async () => {
  const { call, workspace } = await openFiles({ 'a.txt': 'old' });
  const reader = openSync(workspace.path('a.txt'), 'r');
  await call('writeFile', { path: 'a.txt', content: 'new' });
  expect([readFileSync(reader, 'utf8'), workspace.read('a.txt')]).toEqual(['old', 'new']);
  closeSync(reader);
});

test('a program that logs to a file loses nothing when it is appended to', async () => {
  const { call, workspace } = await openFiles({ 'app.log': 'one\n' });
  const logger = openSync(workspace.path('app.log'), 'a');
  await call('writeFile', { path: 'app.log', content: 'two\n', mode: 'append' });
  writeSync(logger, 'three\n');
  closeSync(logger);
  expect(workspace.read('app.log')).toBe('one\ntwo\nthree\n');
});

test('appended text takes the encoding and the line ends of the file', async () => {
  const { call, workspace } = await openFiles({
    'wide.txt': Buffer.from('\ufeffone\r\n', 'utf16le'),
    'old.txt': iconv.encode('가\n', 'cp949'),
  });
  const append = (path, more) => call('writeFile', { path, content: '나\n', mode: 'append', ...more });
  await append('wide.txt');
  expect(workspace.bytes('wide.txt').toString('utf16le')).toBe('\ufeffone\r\n나\r\n');
  expect(await append('old.txt')).toMatchObject(failed('encoding_needed'));
  await append('old.txt', { encoding: 'cp949' });
  expect(iconv.decode(workspace.bytes('old.txt'), 'cp949')).toBe('가\n나\n');
});

test('text that cannot be stored exactly is refused before anything is made', async () => {
  const { call, workspace } = await openFiles();
  expect(await call('writeFile', { path: 'a/b', content: '가', encoding: 'latin1' })).toMatchObject(
    failed('unencodable'),
  );
  expect(await call('writeFile', { path: 'a/b', content: '\ud83d' })).toMatchObject(failed('unencodable'));
  expect(await call('writeFile', { path: 'a/', content: '' })).toMatchObject(failed('invalid_path'));
  expect(await call('strReplace', { path: 'a/b', old_string: 'a', new_string: 'b' })).toMatchObject(
    failed('not_found'),
  );
  expect(workspace.has('a')).toBe(false);
});

test.each(['overwrite', 'append'])('%s never reaches the other name of a hard link', async (mode) => {
  const { call, workspace, place } = await openFiles();
  const outside = join(place.root, 'outside.txt');
  writeFileSync(outside, 'old ');
  linkSync(outside, workspace.path('a.txt'));
  await call('writeFile', { path: 'a.txt', content: 'new', mode });
  expect(workspace.read('a.txt')).toBe(mode === 'append' ? 'old new' : 'new');
  expect(readFileSync(outside, 'utf8')).toBe('old ');
});

test('two edits of one file at once both land, however its path is spelt', async () => {
  const { call, workspace } = await openFiles({ 'c.txt': 'a b' });
  await Promise.all([
    call('strReplace', { path: 'c.txt', old_string: 'a', new_string: 'A' }),
    call('strReplace', { path: './c.txt', old_string: 'b', new_string: 'B' }),
  ]);
  expect(workspace.read('c.txt')).toBe('A B');
});

test('edits from several processes all land, even where they share no home', async () => {
  const { workspace, place } = await openFiles({ 'list.txt': 'END' });
  const script = `
    import { createRuntime } from 'toolwarden';
    const [home, workspace, name] = process.argv.slice(1);
    const runtime = await createRuntime({ home, workspace });
    const session = runtime.session({ autonomy: 'full' });
    for (let index = 0; index < 100; index++) {
      const input = { path: 'list.txt', old_string: 'END', new_string: name + index + '\\nEND' };
      const { error } = await session.call('workspace__strReplace', input);
      if (error) throw new Error(error.message);
    }
    await runtime.close();`;
  const edit = (name) =>
    promisify(execFile)(process.execPath, [
      '--input-type=module',
      '-e',
      script,
      join(place.root, name),
      place.workspace,
      name,
    ]);
  await Promise.all(['a', 'b', 'c'].map(edit));
  expect(new Set(workspace.read('list.txt').split('\n')).size).toBe(301);
});

test('a write waits for a live draft, and clears one whose process died', async () => {
  const { call, workspace } = await openFiles({ 'a.txt': 'old' });
  const draft = await claimDraft({ at: workspace.path }, 'a.txt', 0o600, new AbortController().signal);
  closeSync(draft.descriptor);
  const input = { path: 'a.txt', content: 'new' };
  expect(await call('writeFile', input, { signal: AbortSignal.timeout(100) })).not.toMatchObject(succeeded);
  expect(workspace.read('a.txt')).toBe('old');

  utimesSync(draft.entry, 0, 0);
  expect(await call('writeFile', input)).toMatchObject(succeeded);
  expect(readdirSync(workspace.path('.'))).toEqual(['a.txt']);
});

test('a write to the workspace itself touches nothing beside it', async () => {
  const { call, place } = await openFiles();
  utimesSync(place.root, 0, 0);
  expect(await call('writeFile', { path: '.', content: '' })).toMatchObject(failed('not_a_file'));
  expect(statSync(place.root).mtimeMs).toBe(0);
});
