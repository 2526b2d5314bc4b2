import type { Backend, Command, Query } from '../../../src/contract/browser.ts';
import { Failure, messageOf } from '../../../src/contract/failure.ts';
import type { DriverOptions, Launcher, LaunchSettings } from './driver.ts';
import { browserGone } from './faults.ts';
import { type Expected, Visit } from './visit.ts';

/** An error loses its class and its code between threads, so a failure travels as a value. */
export type Reply<Output> = ({ output: Output } | { failure: { code: string; message: string } }) & {
  nextRef?: number;
};

export type Launchers = Record<Backend, (settings: LaunchSettings) => Launcher>;

export interface Opening extends Omit<DriverOptions, 'mayNavigate'> {
  backend: Backend;
  launch: LaunchSettings;
  nextRef: number;
}

/** What the browser's worker offers. Visits are named by the caller. */
export function createEngine(kinds: Launchers) {
  const launchers = new Map<Backend, Launcher>();
  const visits = new Map<string, Visit>();

  async function replying<Output>(name: string, work: () => Promise<Output>): Promise<Reply<Output>> {
    try {
      return { output: await work(), nextRef: visits.get(name)?.finder.next };
    } catch (error) {
      const unexpected = {
        code: 'browser_failed',
        message: `The browser failed: ${messageOf(error)}. Open a page to go on.`,
      };
      const { code, message } = error instanceof Failure ? error : unexpected;
      return { failure: { code, message }, nextRef: visits.get(name)?.finder.next };
    }
  }

  const using = <Output>(name: string, work: (visit: Visit) => Promise<Output>) =>
    replying(name, async () => {
      const visit = visits.get(name);
      if (!visit) throw browserGone();
      return work(visit);
    });

  return {
    begin: (
      name: string,
      { backend, launch, nextRef, ...options }: Opening,
      mayNavigate: DriverOptions['mayNavigate'],
    ) =>
      replying(name, async () => {
        const launcher = launchers.get(backend) ?? kinds[backend](launch);
        launchers.set(backend, launcher);
        const driver = await launcher.start({ ...options, mayNavigate });
        visits.set(name, new Visit(driver, options.folder, nextRef, options.logins));
      }),
    inspect: (name: string, target: Query | undefined) => using(name, (visit) => visit.inspect(target)),
    perform: (name: string, command: Command, expected?: Expected) =>
      using(name, (visit) => visit.perform(command, expected)),
    logins: (name: string) => using(name, (visit) => visit.logins()),
    abort: (name: string) => visits.get(name)?.abort(),
    async end(name: string): Promise<void> {
      const visit = visits.get(name);
      visits.delete(name);
      visit?.abort();
      await visit?.driver.close().catch(() => {});
    },
    close: async () => void (await Promise.allSettled([...launchers.values()].map((launcher) => launcher.close()))),
  };
}

export type Engine = ReturnType<typeof createEngine>;
