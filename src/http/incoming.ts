import { IncomingMessage, type ServerResponse } from 'node:http';

/**
 * Node takes every offer of another protocol away from the routes. Java's client offers HTTP/2 with each request, and
 * expects a plain answer if we decline.
 */
export class Incoming extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

/** Node never closes a response that is queued behind another when its connection is lost, so it would hold its place. */
export function closeWithConnection({ socket }: IncomingMessage, response: ServerResponse): void {
  if (response.socket) return;
  const close = () => response.emit('close');
  socket.setMaxListeners(0).once('close', close);
  response.once('socket', () => socket.off('close', close));
}
