import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { Failure } from '../../../src/contract/failure.ts';

/** Hands a command's connection to the proxy. */
export type Accept = (socket: Socket) => void;

export interface Listener {
  port: number;
  close(): void;
}

const mostConnections = 256;
const startMs = 30_000;

const handOver = `const server = require('net').createServer();
server.listen(0, '127.0.0.1', () => process.send('', server, () => process.exit()));`;

/**
 * Listens on the loopback interface of the network that `prefix` enters. A socket stays in the network where it was
 * made, so a short-lived Node makes one there and hands it over, and no relay is left running.
 */
export function listenWithin([program = '', ...args]: string[], accept: Accept): Promise<Listener> {
  return new Promise((resolve, reject) => {
    // The file that is running, since a command may be able to put another under its name.
    const node = openSync('/proc/self/exe', 'r');
    try {
      const maker = spawn(program, [...args, '/proc/self/fd/4', '-e', handOver], {
        cwd: '/',
        env: { ELECTRON_RUN_AS_NODE: '1' },
        stdio: ['ignore', 'ignore', 'ignore', 'ipc', node],
        timeout: startMs,
      });
      maker.on('message', (_, server) => resolve(serve(server as Server, accept)));
      maker.on('error', reject);
      maker.on('close', (code, signal) =>
        reject(
          new Failure('sandbox_failed', `the proxy's port could not be opened (node ended with ${signal ?? code})`),
        ),
      );
    } finally {
      closeSync(node);
    }
  });
}

/** For a sandbox that shares the host's loopback interface. */
export function listenOnHost(accept: Accept): Promise<Listener> {
  return new Promise((resolve, reject) => {
    const server = createServer().on('error', reject);
    server.listen(0, '127.0.0.1', () => resolve(serve(server, accept)));
  });
}

/** A command that is being waited for keeps this process alive, so its connections need not. */
function serve(server: Server, accept: Accept): Listener {
  server.maxConnections = mostConnections;
  server.on('error', () => {}).unref();
  server.on('connection', (socket) => accept(socket.on('error', () => {}).unref()));
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() };
}
