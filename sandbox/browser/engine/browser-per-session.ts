import type { Driver, DriverOptions, Launcher } from './driver.ts';

/** Notes a step of closing. They are taken last first. */
export type Defer = (step: () => unknown) => void;

/** A launcher whose sessions share nothing. What `open` has deferred is done at its driver's close, or if it fails. */
export function browserPerSession(
  open: (options: DriverOptions, defer: Defer) => Promise<Omit<Driver, 'close'>>,
): Launcher {
  const closers = new Set<() => Promise<void>>();
  return {
    async start(options) {
      const steps: (() => unknown)[] = [];
      async function close(): Promise<void> {
        for (const step of steps.splice(0).reverse())
          await Promise.resolve()
            .then(step)
            .catch(() => {});
        closers.delete(close);
      }
      closers.add(close);
      try {
        return Object.assign(await open(options, (step) => steps.push(step)), { close });
      } catch (error) {
        await close();
        throw error;
      }
    },
    close: async () => void (await Promise.all([...closers].map((close) => close()))),
  };
}
