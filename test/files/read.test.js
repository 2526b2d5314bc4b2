import { execFileSync } from 'node:child_process';
import { appendFileSync, truncateSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { failed, numberedLines, openFiles } from './open-files.js';

test.each([
  ['LF', 'one\ntwo\n'],
  ['CRLF', 'one\r\ntwo\r\n'],
  ['no final line end', 'one\ntwo'],
  ['a UTF-8 byte-order mark', '\ufeffone\ntwo\n'],
  ...['utf-16le', 'utf-16be', 'utf-32le'].map((name) => [name, iconv.encode('\ufeffone\r\ntwo\r\n', name)]),
])('a file with %s reads as the same numbered lines', async (_, content) => {
  const { call } = await openFiles({ 'a.txt': content });
  expect(await call('readFile', { path: 'a.txt' })).toMatchObject({ text: '1\tone\n2\ttwo', data: { totalLines: 2 } });
  expect((await call('readFile', { path: 'a.txt', offset: -1 })).text).toBe('2\ttwo');
});

test('a range says how to go on, and one past the end says how long the file is', async () => {
  const { call } = await openFiles({ 'a.txt': numberedLines(10) });
  const read = (range) => call('readFile', { path: 'a.txt', ...range });
  expect((await read({ offset: 4, size: 2 })).text).toBe(
    '4\tline 4\n5\tline 5\n[Lines 4-5 of 10. Go on with offset=6.]',
  );
  expect((await read({ offset: -3, size: 1 })).data).toMatchObject({ firstLine: 8, lineCount: 1, next: 9 });
  expect((await read({ offset: -99 })).data).toMatchObject({ firstLine: 1, lineCount: 10 });
  expect((await read({ offset: 0, size: 1 })).data).toMatchObject({ firstLine: 1 });
  expect(await read({ offset: 11 })).toMatchObject({
    ...failed('out_of_range'),
    text: expect.stringMatching(/10 lines/),
  });
});

test('following the pages gives every line once, and no page is cut by the runtime', async () => {
  const lines = Array.from({ length: 40_000 }, (_, index) => (index < 20_000 ? '' : `완료 ${index}`));
  const { call } = await openFiles({ 'a.txt': lines.join('\n') });
  const seen = [];
  for (let offset = 1; offset; ) {
    const { text, data } = await call('readFile', { path: 'a.txt', offset });
    seen.push(...text.split('\n').slice(0, data.lineCount));
    offset = data.next;
  }
  expect(seen).toEqual(lines.map((line, index) => `${index + 1}\t${line}`));
});

test('in UTF-16, bytes that only look like a newline do not end a line', async () => {
  const { call } = await openFiles({ 'a.txt': Buffer.from('\ufeff\u0a41\u4e00\u4e0a\nsecond', 'utf16le') });
  expect((await call('readFile', { path: 'a.txt', offset: 2 })).text).toBe('2\tsecond');
});

test('the last lines of a 1 GB file take flat memory, and a line without end is cut', async () => {
  const { call, workspace } = await openFiles({ 'big.log': numberedLines(2000) });
  truncateSync(workspace.path('big.log'), 2 ** 30);
  appendFileSync(workspace.path('big.log'), '\nlast\n');
  const before = process.resourceUsage().maxRSS;
  expect((await call('readFile', { path: 'big.log', offset: -1 })).text).toBe('2002\tlast');
  expect((await call('readFile', { path: 'big.log', offset: 2001 })).data).toMatchObject({ cut: true, next: 2002 });
  expect(process.resourceUsage().maxRSS - before).toBeLessThan(100 * 1024);
});

test('a file that is not UTF-8 says so, and reads exactly with its encoding', async () => {
  const { call } = await openFiles({ 'a.ini': iconv.encode('# 똠방각하\nport=1\n', 'cp949'), 'b.txt': 'real \ufffd' });
  expect((await call('readFile', { path: 'a.ini' })).text).toMatch(/not UTF-8.*encoding[\s\S]*2\tport=1/);
  expect((await call('readFile', { path: 'a.ini', encoding: 'cp949' })).text).toBe('1\t# 똠방각하\n2\tport=1');
  expect((await call('readFile', { path: 'b.txt' })).text).toBe('1\treal \ufffd');
  for (const encoding of ['klingon', 'base64', 'constructor']) {
    expect(await call('readFile', { path: 'a.ini', encoding })).toMatchObject(failed('unknown_encoding'));
  }
});

test('a binary file gives its type and size', async () => {
  const gif = Buffer.from('GIF89a\x01\0\x01\0\0\0\0;', 'latin1');
  const pdf = Buffer.from('%PDF-1.7\n%\xe2\xe3\nstream\nx\x9c\x03\x11', 'latin1');
  const { call } = await openFiles({ 'a.dat': gif, 'b.pdf': pdf, 'c.bin': Buffer.alloc(3) });
  const dataOf = async (path) => (await call('readFile', { path })).data;
  expect(await dataOf('a.dat')).toEqual({ type: 'binary', mimeType: 'image/gif', bytes: 14 });
  expect(await dataOf('b.pdf')).toMatchObject({ mimeType: 'application/pdf' });
  expect(await dataOf('c.bin')).toMatchObject({ mimeType: 'application/octet-stream' });
});

test('an empty file is said to be empty', async () => {
  const { call } = await openFiles({ 'a.txt': '', 'b.txt': '\ufeff' });
  for (const path of ['a.txt', 'b.txt']) {
    expect(await call('readFile', { path, offset: -5 })).toMatchObject({ text: '[The file is empty.]' });
  }
});

test('what is not a file is refused with its cause, and a pipe hangs no tool', async () => {
  const { call, workspace } = await openFiles({ 'src/a.txt': 'a' });
  execFileSync('mkfifo', [workspace.path('pipe')]);
  expect(await call('readFile', { path: 'nope' })).toMatchObject(failed('not_found'));
  expect(await call('readFile', { path: 'src' })).toMatchObject(failed('not_a_file'));
  expect(await call('readFile', { path: 'src/a.txt/b' })).toMatchObject(failed('not_a_folder'));
  expect(await call('readFile', { path: 'pipe' })).toMatchObject(failed('not_a_file'));
  expect(await call('writeFile', { path: 'pipe', content: 'a', mode: 'append' })).toMatchObject(failed('not_a_file'));
  expect(await call('grepFiles', { path: 'pipe', query: 'a' })).toMatchObject(failed('not_a_file'));
  expect(await call('listDirectory', { path: 'pipe' })).toMatchObject(failed('not_a_folder'));
  expect((await call('grepFiles', { query: 'a' })).text).toBe('src/a.txt:1:a');
});
