import { expect, test } from 'vitest';
import { failed, openFiles } from './open-files.js';

async function edit(content, edits) {
  const { call, workspace } = await openFiles({ 'a.txt': content });
  return { ...(await call('editLines', { path: 'a.txt', edits })), after: workspace.read('a.txt') };
}

test.each([
  ['replaces a line', 'a\nb\nc\n', [{ line: 2, expected: 'b', text: 'B' }], 'a\nB\nc\n'],
  [
    'replaces a range',
    'a\r\nb\r\nc\r\n',
    [{ line: 1, end_line: 2, expected: 'a\nb\n', text: 'x\ny\nz\n' }],
    'x\r\ny\r\nz\r\nc\r\n',
  ],
  ['deletes', 'a\nb\nc\n', [{ line: 1, text: '' }, { line: 3 }], 'b\n'],
  ['blanks a line', 'a\nb\n', [{ line: 1, text: '\n' }], '\nb\n'],
  ['inserts', 'a\nb\n', [{ line: 2, end_line: 1, expected: 'b', text: 'x' }], 'a\nx\nb\n'],
  ['inserts after a byte-order mark', '\ufeffa\n', [{ line: 1, end_line: 0, text: 'x' }], '\ufeffx\na\n'],
  [
    'adds at the end',
    'a\r\nb',
    [
      { line: 3, text: 'c' },
      { line: 3, text: 'd' },
    ],
    'a\r\nb\r\nc\r\nd',
  ],
  ['fills an empty file', '', [{ line: 1, text: 'a' }], 'a\n'],
  ['adds no final line end', 'a\nb', [{ line: 2, text: 'B\n' }], 'a\nB'],
  [
    'numbers lines as they were',
    'a\nb\nc\n',
    [
      { line: 3, text: 'C' },
      { line: 1, text: '1\n2' },
    ],
    '1\n2\nb\nC\n',
  ],
  ['expects text in any spelling', 'it’s\n', [{ line: 1, expected: "it's", text: 'x' }], 'x\n'],
])('a line edit %s', async (_, content, edits, after) => {
  expect(await edit(content, edits)).toMatchObject({ status: 'succeeded', after });
});

test.each([
  ['no longer matches', { line: 3, expected: 'x', text: 'y' }, 'stale_edit', '3\tc'],
  ['expects only part of its range', { line: 2, end_line: 3, expected: 'b' }, 'stale_edit', '2\tb\n3\tc'],
  ['overlaps another', { line: 1, end_line: 2, text: 'y' }, 'invalid_edit', 'overlap'],
  ['is past the end', { line: 5, text: 'y' }, 'out_of_range', '3 lines'],
  ['ends past the end', { line: 3, end_line: 4 }, 'out_of_range', '3 lines'],
  ['ends before it starts', { line: 3, end_line: 1, text: 'y' }, 'invalid_edit', 'end_line 2'],
])('nothing changes if one edit %s', async (_, bad, code, says) => {
  const outcome = await edit('a\nb\nc\n', [{ line: 1, text: 'A' }, bad]);
  expect(outcome).toMatchObject({ ...failed(code), after: 'a\nb\nc\n', text: expect.stringContaining(says) });
});
