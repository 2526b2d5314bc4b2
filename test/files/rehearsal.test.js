import { readdirSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { numberedLines, openFiles, succeeded } from './open-files.js';

async function ask(files, tool, input, options) {
  const opened = await openFiles(files, { autonomy: 'supervised', ...options });
  options?.prepare?.(opened.workspace);
  const outcome = opened.call(tool, input);
  return { ...opened, outcome, request: await opened.approvals.next() };
}

const recorded = async ({ runtime, request }) => JSON.stringify([request, await runtime.trace.show(request.id)]);

test('an approver sees the diff, and the file changes only once they approve', async () => {
  const input = { path: 'plan.md', old_string: 'Friday', new_string: 'Monday' };
  const { request, outcome, workspace } = await ask({ 'plan.md': '# Plan\nFriday\n' }, 'strReplace', input);
  expect(request.diff).toBe('--- a/plan.md\n+++ b/plan.md\n@@ -1,2 +1,2 @@\n # Plan\n-Friday\n+Monday\n');
  expect(workspace.read('plan.md')).toBe('# Plan\nFriday\n');
  await request.approve();
  expect(await outcome).toMatchObject(succeeded);
  expect(workspace.read('plan.md')).toBe('# Plan\nMonday\n');
});

test('a rehearsal makes no folder and no draft', async () => {
  const { request, workspace } = await ask({}, 'writeFile', { path: 'a/b.txt', content: 'new\n' });
  expect(request.diff).toBe('--- /dev/null\n+++ b/a/b.txt\n@@ -0,0 +1,1 @@\n+new\n');
  expect(readdirSync(workspace.path('.'))).toEqual([]);
});

test.each(['a.txt', '.env'])('an approval lapses if any byte of %s changes, even far from the diff', async (path) => {
  const input = { path, edits: [{ line: 1, text: 'first' }] };
  const { request, outcome, workspace } = await ask({ [path]: `${numberedLines(50)}a` }, 'editLines', input);
  const { atime, mtime } = statSync(workspace.path(path));
  workspace.write({ [path]: `${numberedLines(50)}b` });
  utimesSync(workspace.path(path), atime, mtime);
  await request.approve();
  expect((await outcome).status).toBe('failed');
  expect(workspace.read(path)).toBe(`${numberedLines(50)}b`);
});

test.each([
  ['an overwrite', 'writeFile', { content: 'PORT=2\n' }],
  ['an append', 'writeFile', { content: 'PORT=2\n', mode: 'append' }],
  ['a replacement', 'strReplace', { old_string: 'PORT=1', new_string: 'PORT=2' }],
  ['a line edit', 'editLines', { edits: [{ line: 1, text: 'PORT=2' }] }],
])('%s of a secret file shows what is written, and records nothing that was there', async (_, tool, input) => {
  const asked = await ask({ '.env': 'TOKEN=hunter2\nPORT=1\n' }, tool, { path: '.env', ...input });
  expect(asked.request.diff).toMatch(/withheld[\s\S]*\+PORT=2/);
  expect(await recorded(asked)).not.toContain('hunter2');
  await asked.request.approve();
  expect(await asked.outcome).toMatchObject(succeeded);
});

test('an edit that misses in a secret file asks like one that hits, and shows no nearest lines', async () => {
  const input = { path: '.env', old_string: 'TOKEN=guess', new_string: '' };
  const asked = await ask({ '.env': 'TOKEN=hunter2\n' }, 'strReplace', input);
  await asked.request.deny('No.');
  expect((await asked.outcome).status).toBe('denied');
  expect(await recorded(asked)).not.toContain('hunter2');
});

test('behind an ask rule, old content shows only where the approver is asked about reading it too', async () => {
  const [files, options] = [{ 'hr.txt': 'pay=1\n' }, { config: { rules: [{ path: 'hr.txt', decision: 'ask' }] } }];
  const write = await ask(files, 'writeFile', { path: 'hr.txt', content: 'x' }, options);
  const edit = await ask(files, 'strReplace', { path: 'hr.txt', old_string: '1', new_string: '2' }, options);
  expect(write.request.diff).not.toContain('pay');
  expect(edit.request.diff).toContain('-pay=1\n+pay=2');
});

test('a huge diff is bounded, says so first, and still shows what is added', async () => {
  const { request } = await ask({ 'a.txt': numberedLines(300_000) }, 'writeFile', {
    path: 'a.txt',
    content: 'added\n',
  });
  expect(request.diff.length).toBeLessThan(100_000);
  expect(request.diff.split('\n')[2]).toMatch(/incomplete: 0 added, \d+ removed/);
  expect(request.diff).toContain('\n+added\n');
});

test('a change at the end of a very long line is shown', async () => {
  const input = { path: 'min.js', old_string: 'old()', new_string: 'changed()' };
  const { request } = await ask({ 'min.js': `${'x'.repeat(1_000_000)}old()\n` }, 'strReplace', input);
  expect(request.diff).toMatch(/\n\+\[\d+ unchanged characters\] x+changed\(\)\n$/);
});

test.each([
  ['a new encoding', Buffer.from('\ufeffsame', 'utf16le'), 'same', /encoding changes from utf-16le/],
  ['binary content', Buffer.alloc(9), 'text', /9 bytes.*binary[\s\S]*\+text/],
  ['a NUL byte in a script', 'old', 'run me\n\0', /\+run me/],
])('%s does not hide a change from the approver', async (_, before, content, shown) => {
  expect((await ask({ a: before }, 'writeFile', { path: 'a', content })).request.diff).toMatch(shown);
});

test('an append to a file of any size can be approved', async () => {
  const prepare = (workspace) => truncateSync(workspace.path('big.log'), 2 ** 30);
  const input = { path: 'big.log', content: 'more\n', mode: 'append' };
  const { request, outcome, workspace } = await ask({ 'big.log': '' }, 'writeFile', input, { prepare });
  expect(request.diff).toMatch(/appended[\s\S]*\+more/);
  await request.approve();
  expect(await outcome).toMatchObject(succeeded);
  expect(statSync(workspace.path('big.log')).size).toBe(2 ** 30 + 5);
});
