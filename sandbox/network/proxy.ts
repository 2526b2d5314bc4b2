import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, Failure, messageOf } from '../../src/contract/failure.ts';
import { readTarget, type Target, targetOf } from '../../src/contract/hosts.ts';
import type { Clearance } from '../../src/policy/host-fence.ts';
import { dial } from './dial.ts';
import type { Wiring } from './open-network.ts';
import { type Destination, destinationOf, type Route, type Router, type Sponsor } from './router.ts';
import type { Transport } from './transport.ts';

export interface Holder {
  /** The call that connections are recorded on. */
  scope: Sponsor;
  clearance: Clearance;
  /** Hears of each connection that is refused or cannot be made. The program itself gets only a 403 or a 502. */
  onFailure?(target: Target, failure: { code?: string; message: string }): void;
}

/** Lets a program out through the proxy, as far as its holder's clearance goes. */
export interface Pass {
  username: string;
  password: string;
  /** Also ends every connection that was made with it. */
  revoke(): void;
}

type Held = Holder & { signal: AbortSignal; open: number };

/** Counted apart from a program's own connections, on each of which it could send any number of requests at once. */
const mostOpen = 256;
const tooMany = `At most ${mostOpen} connections can be open at once. Make fewer.`;
/** How long a connection may be silent before it has shown a pass, and after. */
const idleMs = { unknown: 10_000, admitted: 600_000 };

const challenge = 'Basic realm="Toolwarden"';
const hopByHop = /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host)$/;

/** An HTTP proxy for programs that we start. It listens nowhere: whoever fences a program hands over its connections. */
export function openProxy(router: Router, transport: () => Promise<Transport>, wiring?: Wiring) {
  const holders = new Map<string, Held>();
  const holderOf = ({ headers }: IncomingMessage) =>
    holders.get(headers['proxy-authorization']?.replace(/^basic +/i, '') ?? '');

  /** Gives the status and the text for the program. */
  function report({ onFailure }: Held, target: Target, error: unknown): [status: number, text: string] {
    const [code, message] = [codeOf(error), messageOf(error) || `The connection to ${target.host} failed.`];
    onFailure?.(target, { code, message });
    return [code === 'host_refused' ? 403 : 502, `${message}\n`];
  }

  async function routeFor({ clearance, scope, signal, open }: Held, destination: Destination): Promise<Route> {
    if (open > mostOpen) throw new Failure('connection_failed', tooMany);
    const route = await router(destination, clearance, scope);
    signal.throwIfAborted();
    return route;
  }

  async function tunnel(request: IncomingMessage, client: Socket, head: Buffer): Promise<unknown> {
    const end = (status: number, text: string, header = '') =>
      client
        .resume()
        .end(
          `HTTP/1.1 ${status} Not Connected\r\n${header}Content-Length: ${Buffer.byteLength(text)}\r\nConnection: close\r\n\r\n${text}`,
        );
    client.on('error', () => {}).on('timeout', () => client.destroy());
    const holder = holderOf(request);
    if (!holder) return end(407, '', `Proxy-Authenticate: ${challenge}\r\n`);
    const { host, port } = readTarget(request.url ?? '') ?? {};
    if (!host || !port) return end(400, 'CONNECT takes a host and a port.\n');

    addAbortSignal(holder.signal, client.setTimeout(idleMs.admitted));
    let server: Socket | undefined;
    holder.open += 1;
    try {
      server = await dial(await routeFor(holder, { host, port, secure: true }), wiring);
      // Either side may finish sending and still be receiving.
      server.unref().allowHalfOpen = true;
      client.write('HTTP/1.1 200 Connected\r\n\r\n');
      client.unshift(head);
      return await Promise.allSettled([pipeline(client, server), pipeline(server, client)]);
    } catch (error) {
      return client.destroyed || end(...report(holder, { host, port }, error));
    } finally {
      holder.open -= 1;
      server?.destroy();
    }
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const holder = holderOf(request);
    if (!holder) return response.writeHead(407, { 'proxy-authenticate': challenge }).end();
    const { method = 'GET', url: written = '', headers, socket } = request;
    if (!/^https?:\/\//i.test(written) || !URL.canParse(written))
      return response.writeHead(400).end('Ask for a whole URL.\n');

    const url = new URL(written);
    const gone = new AbortController();
    const abort = () => gone.abort(new Failure('cancelled', 'The connection was closed.'));
    holder.signal.addEventListener('abort', abort);
    // A reply that waits behind another hears nothing of its connection's end.
    socket.setTimeout(idleMs.admitted).setMaxListeners(0).on('close', abort);
    holder.open += 1;
    try {
      const route = await routeFor(holder, destinationOf(url));
      const body = headers['content-length'] || headers['transfer-encoding'] ? request : undefined;
      const reply = await (await transport()).send(route, {
        url,
        method,
        headers: endToEnd(headers),
        body,
        signal: gone.signal,
      });
      return await pipeline(reply.body, response.writeHead(reply.statusCode, endToEnd(reply.headers)));
    } catch (error) {
      if (response.headersSent || gone.signal.aborted) return response.destroy();
      const [status, text] = report(holder, targetOf(url), error);
      return response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
    } finally {
      holder.open -= 1;
      socket.off('close', abort);
      holder.signal.removeEventListener('abort', abort);
    }
  }

  const server = createServer({ requestTimeout: 0, maxHeaderSize: 2 ** 16 }, forward);
  server.setTimeout(idleMs.unknown).on('connect', (request, client, head) => tunnel(request, client as Socket, head));

  return {
    accept(socket: Socket): void {
      socket.setNoDelay().allowHalfOpen = true;
      server.emit('connection', socket);
    },
    admit(holder: Holder): Pass {
      const [username, password] = ['toolwarden', randomBytes(16).toString('hex')];
      const token = btoa(`${username}:${password}`);
      const revoked = new AbortController();
      setMaxListeners(0, revoked.signal);
      holders.set(token, { ...holder, signal: revoked.signal, open: 0 });
      function revoke(): void {
        holders.delete(token);
        revoked.abort();
      }
      return { username, password, revoke };
    },
  };
}

export type LocalProxy = ReturnType<typeof openProxy>;

/** The length goes last: once Node has seen it, it garbles or refuses a `Content-Disposition` that is not ASCII. */
function endToEnd({ 'content-length': length, ...headers }: IncomingHttpHeaders): IncomingHttpHeaders {
  const kept = Object.entries(headers).filter(([name]) => !hopByHop.test(name));
  return { ...Object.fromEntries(kept), ...(length && { 'content-length': length }) };
}
