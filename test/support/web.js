import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { scratch } from './folders.js';

/**
 * A server on loopback, closed when the test ends. `reply` is a handler, or the text of every reply. `seen` counts its
 * connections and lists its requests. With `tls`, from `certificateFor`, it speaks HTTPS.
 */
export async function serve(reply = 'hello', { tls } = {}) {
  const seen = { connections: 0, requests: [] };
  const sockets = new Set();
  async function handle(request, response) {
    const { method, url, headers } = request;
    const noted = { method, url, headers, body: await text(request).catch(() => '') };
    seen.requests.push(noted);
    if (typeof reply === 'function') return reply(noted, response);
    return response.writeHead(200, { 'content-type': 'text/plain' }).end(reply);
  }
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  server.on('connection', (socket) => {
    seen.connections += 1;
    sockets.add(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { server, seen, host, port: server.address().port, url: `${tls ? 'https' : 'http'}://${host}` };
}

/**
 * A stand-in for DNS and routing, for `createRuntime({ network })`. Each name in `hosts` maps to a server of ours, and
 * resolves to a public address, or to `address` in `{ ...server, address }`. Beyond those, only loopback can be dialled.
 */
export function internet(hosts) {
  const entries = Object.entries(hosts).map(([name, server], index) => ({
    name,
    address: `8.8.0.${index + 1}`,
    ...server,
  }));
  const lookUps = [];
  return {
    lookUps,
    async resolve(name) {
      lookUps.push(name);
      const entry = entries.find((candidate) => candidate.name === name);
      if (!entry) throw Object.assign(new Error('no such name'), { code: 'ENOTFOUND' });
      return [entry.address].flat();
    },
    async dial(addresses, port) {
      const entry = entries.find(({ address }) => addresses.includes([address].flat()[0]));
      if (!entry && addresses[0] !== '127.0.0.1') throw Object.assign(new Error('no route'), { code: 'ENETUNREACH' });
      const socket = connect(entry?.port ?? port, '127.0.0.1');
      await once(socket, 'connect');
      return socket;
    },
  };
}

/** A self-signed certificate. A process trusts it if `file` is its `NODE_EXTRA_CA_CERTS`. */
export function certificateFor(...names) {
  const folder = scratch();
  const [keyFile, file] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const subjects = names.map((name) => `${/^[\d.]+$/.test(name) ? 'IP' : 'DNS'}:${name}`).join();
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile];
  const certificate = ['-x509', '-subj', '/CN=test', '-addext', `subjectAltName=${subjects}`, '-out', file];
  execFileSync('openssl', ['req', ...key, ...certificate], { stdio: 'ignore' });
  return { key: readFileSync(keyFile), cert: readFileSync(file), file };
}
