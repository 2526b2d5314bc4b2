import { truncateSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { failed, numberedLines, openFiles } from './open-files.js';

async function replace(content, old_string, new_string, more = {}) {
  const { call, workspace } = await openFiles({ 'a.txt': content });
  const outcome = await call('strReplace', { path: 'a.txt', old_string, new_string, ...more });
  return { ...outcome, after: workspace.read('a.txt'), bytes: workspace.bytes('a.txt') };
}

test.each([
  ['is literal', 'cost=FEE;', 'FEE', '$$5 ($&)', 'cost=$$5 ($&);'],
  ['takes CRLF line ends', 'a\r\nb\r\nc\n', 'a\nb', 'x\ny', 'x\r\ny\r\nc\n'],
  ['keeps mixed line ends', 'a\r\nb\nc\r\n', 'a\nb\nc', 'x\ny\nz', 'x\r\ny\nz\r\n'],
  ['adds lines with the ends of their place', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['never splits a CRLF', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['obeys a typed carriage return', 'a\r\nb', 'a\r\n', 'a\n', 'a\nb'],
  ['keeps a byte-order mark', '\ufeffa\n', 'a', 'b', '\ufeffb\n'],
  ['finds decomposed accents, and leaves them so', 'cafe\u0301=1', 'café=1', 'café=2', 'cafe\u0301=2'],
  ['finds decomposed Hangul', '한글=1'.normalize('NFD'), '한글=1', '한글=2', '한글=2'.normalize('NFD')],
  ['finds curly quotes and no-break spaces', 'it’s\u00a0“old”', 'it\'s "old"', 'it\'s "new"', 'it’s\u00a0“new”'],
  ['prefers the exact spelling', "it’s it's", "it's", 'x', 'it’s x'],
])('a replacement %s', async (_, content, old, next, expected) => {
  expect(await replace(content, old, next)).toMatchObject({ status: 'succeeded', after: expected });
});

test('several hits are refused with their lines, whether they overlap or differ in line ends or spelling', async () => {
  const refused = (lines) => ({ ...failed('ambiguous_match'), text: expect.stringContaining(`lines ${lines}.`) });
  expect(await replace('x\ny\nx\n', 'x', 'z')).toMatchObject({ ...refused('1, 3'), after: 'x\ny\nx\n' });
  expect(await replace('aaa', 'aa', 'b')).toMatchObject(refused('1, 1'));
  expect(await replace('a\nb\na\r\nb', 'a\nb', 'c')).toMatchObject(refused('1, 3'));
  expect(await replace('it’s\nit‘s', "it's", 'c')).toMatchObject(refused('1, 2'));
});

test('replace_all goes from left to right, and never into what it wrote', async () => {
  expect(await replace('aaaaa', 'aa', 'aab', { replace_all: true })).toMatchObject({
    after: 'aabaaba',
    data: { replacements: 2 },
  });
});

test('a miss shows the nearest lines', async () => {
  const content = `${numberedLines(50)}function total(items) {\n\treturn sum(items);\n}\n${numberedLines(50)}`;
  const outcome = await replace(content, 'function totals(items) {\n  return sum(items);', '');
  expect(outcome).toMatchObject({ ...failed('no_match'), after: content });
  expect(outcome.text).toContain('51\tfunction total(items) {\n52\t\treturn sum(items);');
});

test('a long needle in repetitive text does not stall the runtime', async () => {
  const half = 'a'.repeat(100_000);
  expect(await replace('a'.repeat(4_000_000), `${half}b${half}`, '')).toMatchObject(failed('no_match'));
});

test('in a CP949 file, one byte changes', async () => {
  const { bytes } = await replace(iconv.encode('# 똠방각하\r\nport=1\r\n', 'cp949'), 'port=1', 'port=2');
  expect(bytes).toEqual(iconv.encode('# 똠방각하\r\nport=2\r\n', 'cp949'));
});

test('an edit that could damage a legacy file asks for its encoding, and works with it', async () => {
  // The second byte of 똠 is the letter c.
  const content = iconv.encode('똠 a', 'cp949');
  expect(await replace(content, 'c', 'd')).toMatchObject({ ...failed('encoding_needed'), bytes: content });
  expect(await replace(content, ' a', ' 나')).toMatchObject({ ...failed('encoding_needed'), bytes: content });
  expect((await replace(content, '똠', '나')).text).toMatch(/not UTF-8.*encoding/);
  expect(await replace(content, 'c', 'd', { encoding: 'cp949' })).toMatchObject(failed('no_match'));
  expect(await replace(content, 'a', '😀', { encoding: 'cp949' })).toMatchObject(failed('unencodable'));
  expect((await replace(content, '똠', '나', { encoding: 'cp949' })).bytes).toEqual(iconv.encode('나 a', 'cp949'));
});

test('a character with two encodings keeps the one that it had', async () => {
  const twins = Buffer.from('81e08790ed40fa5c', 'hex');
  const { bytes } = await replace(Buffer.concat([twins, Buffer.from(' x')]), 'x', 'y', { encoding: 'shift_jis' });
  expect(bytes).toEqual(Buffer.concat([twins, Buffer.from(' y')]));
});

test('half of a character is never replaced', async () => {
  expect(await replace('😀', '\ud83d', 'a')).toMatchObject({ ...failed('invalid_edit'), after: '😀' });
});

test('a binary file, a huge file and a huge result are refused', async () => {
  expect(await replace('a\0b', 'a', 'c')).toMatchObject(failed('binary_file'));
  expect(await replace('a'.repeat(9000), 'a', 'b'.repeat(900_000), { replace_all: true })).toMatchObject(
    failed('too_large'),
  );
  const { call, workspace } = await openFiles({ 'big.txt': 'a' });
  truncateSync(workspace.path('big.txt'), 2 ** 30);
  expect(await call('strReplace', { path: 'big.txt', old_string: 'a', new_string: 'b' })).toMatchObject(
    failed('too_large'),
  );
});

test('many new lines in one long line do not stall the runtime', async () => {
  const item = 'x'.repeat(100);
  const { after } = await replace(`${item},`.repeat(90_000), ',', ',\n', { replace_all: true });
  expect(after === `${item},\n`.repeat(90_000)).toBe(true);
});

test('a replacement that would change nothing does not pass for a change', async () => {
  expect(await replace('a', 'a', 'a')).toMatchObject(failed('invalid_edit'));
});

test('a miss says when only spacing stands in the way', async () => {
  expect((await replace('one  \n\ttwo\n', 'one\n  two', '')).text).toContain('other spaces, tabs or line ends');
  expect((await replace('one  \n\ttwo\n', 'one\n  too', '')).text).not.toContain('other spaces');
});
