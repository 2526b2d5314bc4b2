import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** A proxy that leads nowhere. What Chromium asks for on its own account belongs to no session, and ends here. */
export async function openDeadEnd() {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() };
}
