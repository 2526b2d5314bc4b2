import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { createOperator } from '../../src/index.ts';
import { serve } from '../support/web.js';
import { openOnline } from './open-online.js';
import { eventually, placeWithUser } from './open-shell.js';

const library = new URL('../../dist/lib/index.js', import.meta.url).href;
const ways = { 'a tunnel': '--proxytunnel', 'a plain request': '' };

/** A server that begins each reply and never ends it. */
async function endless() {
  const replies = new Set();
  const server = await serve((_, response) => {
    replies.add(response.on('close', () => replies.delete(response)));
    response.write('begun');
  });
  return { ...server, holds: (count) => eventually(() => expect(replies.size).toBe(count)) };
}

/** Another process, whose commands may reach `host`. It runs `script` with `run` and `runtime`, and then stays as it may. */
function hostProcess(host, script) {
  const { home, workspace } = placeWithUser();
  const source = `
    const { createRuntime } = await import(${JSON.stringify(library)});
    const runtime = await createRuntime(${JSON.stringify({ home, workspace, config: { shell: { allowed_private_hosts: [host] } } })});
    const run = (command, more) => runtime.session({ id: 'test', autonomy: 'full' }).call('workspace__runShell', { command, ...more });
    ${script}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', source], { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

test.each(Object.keys(ways))('a download and an upload through %s take flat memory', async (way) => {
  const [megabyte, count] = [Buffer.alloc(2 ** 20), 400];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return Readable.from(Array(count).fill(megabyte)).pipe(response);
    let size = 0;
    for await (const chunk of request) size += chunk.length;
    response.end(String(size));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const curl = `curl -sS --noproxy '' ${ways[way]} http://${host}/`;
  const child = hostProcess(
    host,
    `await run(${JSON.stringify(`${curl} -T /dev/null`)});
    const before = process.resourceUsage().maxRSS;
    const { content } = await run(${JSON.stringify(`${curl} | (sleep 0.5; ${curl} -T -)`)});
    console.log(JSON.stringify({ text: content[0].text, grownMb: (process.resourceUsage().maxRSS - before) / 1024 }));
    await runtime.close();`,
  );
  const { text, grownMb } = JSON.parse((await once(child.stdout, 'data'))[0]);
  expect(text).toBe(`${count * 2 ** 20}\n[exit code 0]`);
  expect(grownMb).toBeLessThan(count / 2);
});

test.each(['stop', 'halt', 'close'])('%s ends every connection of a background process', async (ending) => {
  const server = await endless();
  const { start, call, runtime, place } = await openOnline({ 'listed.example.com': server });
  const curls = Object.values(ways).map((way) => `curl -s ${way} http://listed.example.com/`);
  const processId = await start(curls.join(' & '));
  await server.holds(2);
  if (ending === 'stop') await call('stopProcess', { processId });
  if (ending === 'close') await runtime.close();
  if (ending === 'halt') {
    const operator = await createOperator({ home: place.home });
    await operator.halt().finally(() => operator.close());
  }
  await server.holds(0);
});

test("a command's end closes a connection that another made with its pass", async () => {
  const server = await endless();
  const { start, call } = await openOnline({ 'listed.example.com': server });
  const lender = await start('echo "$http_proxy" > /tmp/url; mv /tmp/url /tmp/lent; sleep 600');
  const curls = Object.values(ways).map((way) => `curl -s ${way} -x "$(cat /tmp/lent)" http://listed.example.com/ &`);
  await start(`until [ -e /tmp/lent ]; do sleep 0.02; done; ${curls.join(' ')} sleep 600`);
  await server.holds(2);
  await call('stopProcess', { processId: lender });
  await server.holds(0);
});

test('a tunnel that a background process holds open does not keep the host alive', async () => {
  const server = await endless();
  const command = `curl -s --noproxy '' --proxytunnel ${server.url}`;
  const child = hostProcess(
    server.host,
    `await run(${JSON.stringify(command)}, { async: true }); process.stdin.resume();`,
  );
  await server.holds(1);
  child.stdin.end();
  await eventually(() => expect(child.exitCode).toBe(0));
  await server.holds(0);
});

test('requests that are sent without waiting open only so many connections, which end with the sender', async () => {
  const server = await endless();
  const files = {
    'eager.js': `
      const { port, username, password } = new URL(process.env.http_proxy);
      const pass = 'Proxy-Authorization: Basic ' + btoa(username + ':' + password);
      const request = 'GET http://listed.example.com/ HTTP/1.1\\r\\nHost: listed.example.com\\r\\n' + pass + '\\r\\n\\r\\n';
      require('net').connect(port, '127.0.0.1').resume().write(request.repeat(300));`,
  };
  const { start, readUntil, call } = await openOnline({ 'listed.example.com': server }, undefined, { files });
  const processId = await start('node eager.js');
  await readUntil(processId, ({ text }) => text.includes('At most 256 connections'));
  await server.holds(256);
  await call('stopProcess', { processId });
  await server.holds(0);
});

test("a session's connections beyond the limit are dropped at once", async () => {
  const files = {
    'many.js': `
      for (let count = 0; count < 257; count += 1) {
        const socket = require('net').connect(new URL(process.env.http_proxy).port, '127.0.0.1');
        socket.resume().on('close', () => process.exit(console.log(count) ?? 0));
      }`,
  };
  const { ok } = await openOnline({}, {}, { files });
  expect(await ok('node many.js')).toBe('256');
});
