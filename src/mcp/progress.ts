import type { ServerContext } from '@modelcontextprotocol/server';

export interface Progress {
  report(message: string): void;
  stop(): void;
}

const heartbeatMs = 10_000;

/** Gives nothing unless the client asked for progress. The heartbeat keeps such a client from timing out. */
export function startProgress({ mcpReq }: ServerContext): Progress | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;

  let progress = 0;
  const send = (message?: string) => {
    const params = { progressToken, progress: ++progress, message };
    // If the connection is gone, there is nobody left to tell.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  const heartbeat = setInterval(send, heartbeatMs);
  return { report: send, stop: () => clearInterval(heartbeat) };
}
