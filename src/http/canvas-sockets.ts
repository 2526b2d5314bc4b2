import { type IncomingMessage, STATUS_CODES } from 'node:http';
import { unescape as percentDecoded } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { type Canvases, type CanvasNews, canvasId } from '../contract/canvas.ts';
import { Failure } from '../contract/failure.ts';
import { type Admission, refusalOf, tokenOf } from './admission.ts';
import type { Audience } from './audience.ts';

/** A viewer that is this far behind skips what comes, and gets the latest frame once it has caught up. */
const mostUnsent = 512 * 1024;

/** Gives the handler of upgrade requests. */
export function canvasSockets(canvases: Canvases, admission: Admission, audience: Audience) {
  // A page cannot set headers on a WebSocket, so it offers its token as a second protocol.
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: 1024,
    handleProtocols: (offered) => offered.has('toolwarden') && 'toolwarden',
  });
  const viewers = new Map<WebSocket, { id: string; skipped?: Buffer }>();
  let watching: Promise<() => void> | undefined;

  function send(socket: WebSocket, message: Buffer, type: CanvasNews['type']): void {
    const viewer = viewers.get(socket);
    if (!viewer) return;
    if (socket.bufferedAmount > mostUnsent) {
      if (type !== 'eval') viewer.skipped = message;
      return;
    }
    if (type !== 'eval') viewer.skipped = undefined;
    socket.send(message, { binary: false }, () => viewer.skipped && send(socket, viewer.skipped, 'frame'));
  }

  function broadcast(news: CanvasNews): void {
    const message = Buffer.from(JSON.stringify(news));
    for (const [socket, { id }] of viewers) if (id === news.canvas_id) send(socket, message, news.type);
  }

  async function welcome(socket: WebSocket, id: string): Promise<void> {
    viewers.set(socket, { id });
    socket.on('error', () => {});
    socket.on('close', () => {
      if (!viewers.delete(socket) || viewers.size > 0) return;
      watching?.then(
        (stop) => stop(),
        () => {},
      );
      watching = undefined;
    });
    watching ??= canvases.watch(broadcast);
    await watching;
    const frame = await canvases.current(id);
    if (frame) send(socket, Buffer.from(JSON.stringify({ type: 'frame', canvas_id: id, frame })), 'frame');
  }

  return (request: IncomingMessage, raw: Duplex, head: Buffer): void => {
    raw.on('error', () => {});
    try {
      admission.checkSource(request);
      const [path = '', query] = (request.url ?? '').split('?');
      const offered = request.headers['sec-websocket-protocol']?.split(/, */).find((name) => name.startsWith('tw.'));
      const token = tokenOf(request) ?? offered ?? new URLSearchParams(query).get('token') ?? undefined;
      admission.admit(token, 'operator');
      const { data: id } = canvasId.safeParse(percentDecoded(/^\/ws\/canvas\/(.+)$/.exec(path)?.[1] ?? ''));
      if (!id) throw new Failure('not_found', 'WebSockets are served at /ws/canvas/{id}.');
      raw.on('close', audience.join({ token, dismiss: () => raw.destroy() }));
      server.handleUpgrade(request, raw, head, (socket) => welcome(socket, id).catch(() => socket.close(1011)));
    } catch (error) {
      const { status, body } = refusalOf(error);
      const reply = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n`;
      // The server has let go of this socket, so none of its time limits would end it.
      raw.resume().end(reply + JSON.stringify(body), () => raw.destroy());
    }
  };
}
