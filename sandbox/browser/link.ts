import { setMaxListeners } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { type Endpoint, type Remote, wrap } from 'comlink';
import { Piscina } from 'piscina';
import { atMost, unlessAborted } from '../waiting.ts';
import { bundled } from '../workers/bundled.ts';
import type { Engine } from './engine/engine.ts';
import { browserGone } from './engine/faults.ts';

export interface Link {
  readonly ended: AbortSignal;
  /** Fails if the thread dies, which would otherwise never answer. */
  ask<T>(question: (engine: Remote<Engine>) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** The browser's worker. If the thread dies its pipes close, and so its browsers end too. */
export function openLink(): Link {
  const { port1, port2 } = new MessageChannel();
  const pool = new Piscina({
    filename: bundled('browser'),
    minThreads: 1,
    maxThreads: 1,
    // The engine must go on hearing from its browsers between tasks.
    atomics: 'disabled',
    execArgv: [],
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  });
  const ended = new AbortController();
  // Every session's call listens to it.
  setMaxListeners(0, ended.signal);
  function end(): void {
    ended.abort(browserGone());
    port1.close();
    pool.destroy().catch(() => {});
  }
  pool
    .on('error', end)
    .run(port2, { transferList: [port2] })
    .catch(end);
  port1.on('close', end);
  const engine = wrap<Engine>(port1 as unknown as Endpoint);
  port1.unref();

  return {
    ended: ended.signal,
    ask: (question) => unlessAborted(ended.signal, question(engine)),
    async close(): Promise<void> {
      await atMost(3000, unlessAborted(ended.signal, engine.close())).catch(() => {});
      end();
    },
  };
}
