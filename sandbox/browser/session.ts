import {
  type Backend,
  type Command,
  isAct,
  type Query,
  type Report,
  type Subject,
} from '../../src/contract/browser.ts';
import type { CallScope } from '../../src/contract/capabilities.ts';
import { codeOf, Failure } from '../../src/contract/failure.ts';
import type { Fleet } from './fleet.ts';
import { type Memory, RemoteVisit } from './remote-visit.ts';
import { Reporter } from './reporter.ts';
import { savedLogins } from './saved-logins.ts';

const noPage = () => new Failure('no_page', 'No page is open. Open one first.');

/** One session's browser, from visit to visit. The runtime gives it one call at a time. */
export class BrowserSession {
  readonly #fleet: Fleet;
  readonly #memory: Memory = { nextRef: 1 };
  readonly #reporter: Reporter;
  readonly #saved?: ReturnType<typeof savedLogins>;
  #visit?: RemoteVisit;
  /** Where it was when it was closed for being idle. */
  #asleepAt?: { url: string; backend: Backend };
  #url = '';
  #idle?: NodeJS.Timeout;
  #stopping = Promise.resolve();

  constructor(fleet: Fleet) {
    const { home, settings } = fleet.options;
    this.#fleet = fleet;
    this.#reporter = new Reporter(fleet.options);
    this.#saved = settings.session_name ? savedLogins(home, settings.session_name) : undefined;
  }

  async inspect(scope: CallScope, target: Query | undefined, backend?: Backend): Promise<Subject> {
    const visit = this.#visit;
    if (this.#asleepAt)
      throw new Failure('no_page', 'The browser was closed while idle. A snapshot brings the page back.');
    if (!visit || (backend && backend !== visit.backend)) throw noPage();
    return this.#busy(() => visit.ask(scope.signal, (engine, name) => engine.inspect(name, target)));
  }

  async perform(scope: CallScope, command: Command, backend?: Backend): Promise<Report> {
    await this.#stopping;
    const memory = Object.assign(this.#memory, { scope });
    if (command.action === 'close')
      return this.stop().then(() => ({ url: '', title: '', text: 'The browser is closed.', news: [] }));
    if (command.action === 'open') return this.#open(memory, command, backend);

    const asleepAt = isAct(command) ? undefined : this.#asleepAt;
    if (asleepAt) await this.#open(memory, { action: 'open', url: asleepAt.url }, asleepAt.backend);
    if (!this.#visit || (backend && backend !== this.#visit.backend)) throw noPage();
    const report = await this.#run(this.#visit, scope, command);
    if (asleepAt) report.news.push('The browser was closed while idle, and the page has been loaded afresh.');
    return report;
  }

  /** Keeps the logins, for the session's next visit. */
  stop(): Promise<void> {
    const visit = this.#visit;
    clearTimeout(this.#idle);
    [this.#visit, this.#asleepAt] = [undefined, undefined];
    if (visit)
      this.#stopping = this.#remember(visit)
        .catch(() => {})
        .then(() => visit.close());
    return this.#stopping;
  }

  async #open(memory: Memory & { scope: CallScope }, command: Command, asked?: Backend): Promise<Report> {
    const backend = asked ?? this.#visit?.backend ?? this.#fleet.programs.usual;
    if (this.#visit?.backend === backend) {
      // A browser that has died since the last call is simply started again.
      const report = await this.#run(this.#visit, memory.scope, command).catch((error) =>
        codeOf(error) === 'browser_gone' ? undefined : Promise.reject(error),
      );
      if (report) return report;
    }
    await this.stop();
    memory.scope.signal.throwIfAborted();
    memory.logins = this.#saved?.load() ?? memory.logins;
    this.#visit = new RemoteVisit(this.#fleet, backend, memory);
    return this.#run(this.#visit, memory.scope, command);
  }

  #run(visit: RemoteVisit, scope: CallScope, command: Command): Promise<Report> {
    return this.#busy(async () => {
      const report = await this.#reporter.perform(visit, scope, command);
      this.#url = report.url;
      // Saved before the outcome, so that a login survives whatever ends us next.
      if (this.#saved && (isAct(command) || /^(?:open|wait)$/.test(command.action))) await this.#remember(visit);
      return report;
    });
  }

  async #busy<T>(work: () => Promise<T>): Promise<T> {
    clearTimeout(this.#idle);
    try {
      return await work();
    } catch (error) {
      if (/^browser_(?:gone|unavailable)$/.test(codeOf(error) ?? '')) void this.stop();
      throw error;
    } finally {
      clearTimeout(this.#idle);
      if (this.#visit)
        this.#idle = setTimeout(() => this.#sleep(), this.#fleet.options.settings.idle_secs * 1000).unref();
    }
  }

  #sleep(): void {
    const backend = this.#visit?.backend;
    void this.stop();
    if (backend && /^https?:/.test(this.#url)) this.#asleepAt = { url: this.#url, backend };
  }

  async #remember(visit: RemoteVisit): Promise<void> {
    const logins = await visit.logins();
    if (!logins || JSON.stringify(logins) === JSON.stringify(this.#memory.logins)) return;
    this.#memory.logins = logins;
    this.#saved?.save(logins);
  }
}
