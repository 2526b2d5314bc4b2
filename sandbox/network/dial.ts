import { once } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import { Failure, messageOf } from '../../src/contract/failure.ts';
import { showTarget, targetOf } from '../../src/contract/hosts.ts';
import type { Wiring } from './open-network.ts';
import type { Route } from './router.ts';

const connectMs = 10_000;

/** A TCP stream to a route's host: to an address that was judged, or through its upstream proxy. */
export async function dial(route: Route, wiring: Wiring = {}): Promise<Socket> {
  const { upstream, addresses, port } = route;
  if (!upstream) return (wiring.dial ?? dialDirectly)(addresses, port);
  try {
    return await (upstream.protocol.startsWith('socks') ? throughSocks : throughHttp)(upstream, route);
  } catch (error) {
    throw proxyFailed(upstream, route, messageOf(error));
  }
}

export function proxyFailed(upstream: URL, route: Route, cause: string): Failure {
  const message = `The proxy ${upstream.host} did not connect to ${showTarget(route)}: ${cause}. Tell the user.`;
  return new Failure('proxy_failed', message);
}

async function dialDirectly(addresses: string[], port: number): Promise<Socket> {
  const pinned = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, _options, found) => process.nextTick(found, null, pinned);
  // Node tries the addresses in turn only if it is given a name to look up.
  const socket = connect({ host: 'judged.invalid', port, lookup, autoSelectFamily: true, noDelay: true });
  const timer = setTimeout(() => socket.destroy(new Error(`no answer in ${connectMs / 1000} s`)), connectMs).unref();
  socket.unref();
  await once(socket, 'connect').finally(() => clearTimeout(timer));
  return socket.ref();
}

export function basicCredentials({ username, password }: URL): string | undefined {
  return username || password
    ? `Basic ${Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64')}`
    : undefined;
}

export function proxyHeaders(upstream: URL): Record<string, string> {
  const credentials = basicCredentials(upstream);
  return credentials ? { 'proxy-authorization': credentials } : {};
}

async function throughHttp(upstream: URL, route: Route): Promise<Socket> {
  const { request } = await (upstream.protocol === 'https:' ? import('node:https') : import('node:http'));
  const [path, { host, port }] = [showTarget(route), targetOf(upstream)];
  const headers = { host: path, ...proxyHeaders(upstream) };
  const servername = isIP(host) ? '' : host;
  const asking = request({
    host,
    port,
    servername,
    method: 'CONNECT',
    path,
    headers,
    agent: false,
    timeout: connectMs,
  });
  asking.on('timeout', () => asking.destroy(new Error(`no answer in ${connectMs / 1000} s`))).end();
  const [{ statusCode, statusMessage }, socket, head] = await once(asking, 'connect');
  if (statusCode === 200) {
    socket.setTimeout(0).unshift(head);
    return socket;
  }
  socket.destroy();
  throw new Error(`it answered ${statusCode} ${statusMessage}`);
}

async function throughSocks(upstream: URL, { host, port }: Route): Promise<Socket> {
  const { SocksClient } = await import('socks');
  const proxy = {
    type: 5,
    host: targetOf(upstream).host,
    port: Number(upstream.port || 1080),
    userId: percentDecoded(upstream.username),
    password: percentDecoded(upstream.password),
  } as const;
  const made = await SocksClient.createConnection({
    proxy,
    command: 'connect',
    destination: { host, port },
    timeout: connectMs,
  });
  return made.socket;
}
