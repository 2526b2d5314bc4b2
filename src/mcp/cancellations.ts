/**
 * Over HTTP, each request of a 2025 client gets a server of its own, so its cancellation arrives at another one.
 * Clients that share a token may use the same request id at once, and then nothing is cancelled.
 */
export function createCancellations() {
  const open = new Map<unknown, Set<AbortController>>();

  return {
    /** `work` gets a signal that follows `signal` too. */
    async during<T>(id: unknown, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
      const controller = new AbortController();
      const same = open.get(id) ?? new Set();
      open.set(id, same.add(controller));
      signal.addEventListener('abort', () => controller.abort());
      if (signal.aborted) controller.abort();
      try {
        return await work(controller.signal);
      } finally {
        if (same.delete(controller) && same.size === 0) open.delete(id);
      }
    },
    cancel(id: unknown): void {
      const [only, ...others] = open.get(id) ?? [];
      if (others.length === 0) only?.abort();
    },
  };
}

export type Cancellations = ReturnType<typeof createCancellations>;
