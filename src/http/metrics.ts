import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Outcome } from '../contract/outcome.ts';
import type { Runtime } from '../runtime/api.ts';

export function createMetrics(runtime: Runtime) {
  const tools = new Set(
    runtime
      .session()
      .tools()
      .map(({ name }) => name),
  );
  const registry = new Registry();
  const about = (name: string, help: string) => ({ name: `toolwarden_${name}`, help, registers: [registry] });
  const calls = new Counter({
    ...about('calls_total', 'Calls through this server, by outcome'),
    labelNames: ['tool', 'status'],
  });
  const seconds = new Histogram({
    ...about('call_seconds', 'From a call to its outcome'),
    labelNames: ['tool'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
  });
  const refusals = new Counter({
    ...about('http_refusals_total', 'Requests that were refused'),
    labelNames: ['status'],
  });
  const viewers = new Gauge(about('viewers', 'Open event streams and canvas sockets'));

  const gauge = (name: string, help: string, read: () => number | Promise<number>): Gauge => {
    const made: Gauge = new Gauge({ ...about(name, help), collect: async () => made.set(await read()) });
    return made;
  };
  gauge('approvals_waiting', 'Unanswered requests in the whole home', () => runtime.approvals.count());
  gauge('halted', 'Whether the home is halted', async () => Number(await runtime.halted()));
  gauge('resident_memory_bytes', "This server's memory", () => process.memoryUsage.rss());

  return {
    registry,
    viewers,
    refused: (status: number) => refusals.inc({ status }),
    timeCall() {
      const start = performance.now();
      return ({ tool: named, status }: Outcome) => {
        // A name that an agent made up must not become a series.
        const tool = status === 'succeeded' || tools.has(named) ? named : 'unknown';
        calls.inc({ tool, status });
        seconds.observe({ tool }, (performance.now() - start) / 1000);
      };
    },
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
