import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';

/**
 * Carries agent-browser's DevTools messages, but keeps it from attaching to frames. With two clients that do, Chromium
 * may drop both from a nested frame as it loads, and leave it paused for good. Input goes to the tab, and needs no frame.
 */
export async function openRelay(devtools: URL) {
  // Only one who knows Chromium's secret path gets in, and no web page does.
  const verifyClient = ({ origin }: { origin?: string }) => !origin;
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, path: devtools.pathname, verifyClient });
  server.on('connection', (client) => {
    const chromium = new WebSocket(devtools);
    client.pause();
    chromium.on('open', () => client.resume());
    client.on('message', (data) => {
      try {
        chromium.send(withoutFrames(String(data)));
      } catch {
        client.terminate();
      }
    });
    chromium.on('message', (data) => client.send(String(data)));
    for (const end of ['close', 'error']) {
      client.on(end, () => chromium.terminate());
      chromium.on(end, () => client.terminate());
    }
  });
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `ws://127.0.0.1:${port}${devtools.pathname}`, close: async () => server.close() };
}

function withoutFrames(text: string): string {
  const message = JSON.parse(text);
  if (message.method !== 'Target.setAutoAttach' || !message.sessionId) return text;
  return JSON.stringify({ ...message, params: { autoAttach: false, waitForDebuggerOnStart: false, flatten: true } });
}
