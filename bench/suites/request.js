import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { request } from 'undici';
import { createRuntime } from '../../dist/lib/index.js';
import { takeTurns } from '../take-turns.js';

const body = JSON.stringify({ note: 'x'.repeat(1000) });

const serving = `
  const { parentPort, workerData } = require('node:worker_threads');
  const server = require('node:http').createServer((_, response) => response.setHeader('content-type', 'application/json').end(workerData));
  server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

export default async function* requests({ folder }) {
  const server = new Worker(serving, { eval: true, workerData: body });
  const url = `http://127.0.0.1:${await once(server, 'message')}/`;
  const config = { http_request: { enabled: true, allowed_private_hosts: ['127.0.0.1'] } };
  const runtime = await createRuntime({ home: join(folder, 'home'), workspace: folder, config });
  const session = runtime.session();

  async function ours() {
    const { content } = await session.call('http_request', { url });
    return () => assert(content[0].text.endsWith(body));
  }
  async function peer() {
    const text = await (await request(url)).body.text();
    return () => assert.equal(text, body);
  }
  const times = await takeTurns({ ours, peer }, { turns: 40, perTurn: 50 });
  yield { work: 'A guarded GET of 1 KB, above bare undici', unit: 'ms', ours: times.ours - times.peer, limit: 1 };
  await Promise.all([runtime.close(), server.terminate()]);
}
