import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openOnline } from '../shell/open-online.js';
import { eventually } from '../shell/open-shell.js';
import { serve } from '../support/web.js';
import { failed, openWeb } from './open-web.js';

const url = 'http://listed.example.com/';
const disposition = 'attachment; filename="한글.txt"';
const download = `HTTP/1.1 200 OK\r\ncontent-length: 2\r\ncontent-disposition: ${disposition}\r\n\r\nhi`;

/** An internet whose one server sends these bytes, and then holds the connection open. */
async function sending(...parts) {
  const sockets = [];
  const server = await serve((_, { socket }) => {
    sockets.push(socket);
    for (const part of parts) socket.write(part);
  });
  return { hosts: { 'listed.example.com': server }, sockets };
}

test.each([
  ['is beyond the limit', gzipSync('a'.repeat(100_000)).subarray(0, -8)],
  ['is damaged', 'not gzip at all'],
])('a packed body that %s gives up its connection, although the server has gone silent', async (_, body) => {
  const { hosts, sockets } = await sending('HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\n\r\n', body);
  const { request } = await openWeb({ hosts, settings: { max_response_size: 100 } });
  await request(url);
  await eventually(() => expect(sockets[0].destroyed).toBe(true));
});

test('a file name in UTF-8 is shown as it was written', async () => {
  const { request } = await openWeb(await sending(download));
  expect((await request(url)).data.headers['content-disposition']).toBe(disposition);
});

test('a command can download a file whose name is not ASCII', async () => {
  const { ok } = await openOnline((await sending(download)).hosts);
  expect(await ok(`curl -sSfOJ ${url}file && cat 한글.txt`)).toBe('hi');
});

test.each(['099 Odd', '101 Switching Protocols'])('the status %s is a bad reply', async (status) => {
  const { request } = await openWeb(await sending(`HTTP/1.1 ${status}\r\n\r\n`));
  expect(await request(url)).toMatchObject(failed('bad_reply'));
});
