import {
  type Act,
  type Command,
  isAct,
  type Query,
  type Reading,
  type Report,
  type Subject,
} from '../../../src/contract/browser.ts';
import { codeOf } from '../../../src/contract/failure.ts';
import { atMost } from '../../waiting.ts';
import { act, inspect } from './acts.ts';
import { type Download, type Driver, type Logins, type PageFrame, patienceMs } from './driver.ts';
import { dialogOpen } from './faults.ts';
import { Finder } from './finder.ts';
import { read } from './readings.ts';

export type Expected = Omit<Subject, 'password'>;

/** One command's means. */
export interface Turn {
  driver: Driver;
  finder: Finder;
  folder: string;
  signal: AbortSignal;
  /** What an act was allowed to be done to. */
  expected?: Expected;
  settle(frame: PageFrame, input: () => Promise<unknown>): Promise<void>;
  /** The same, for going to another page. */
  load(going: () => Promise<void>): Promise<void>;
}

export interface Performed {
  report: Report;
  downloads: Download[];
}

const mostOrigins = 20;

/** One session's use of a browser. */
export class Visit {
  readonly driver: Driver;
  readonly finder: Finder;
  readonly #folder: string;
  readonly #storage: Map<string, Record<string, string>>;
  #current?: AbortController;
  #last = { url: '', title: '', tabs: 1 };

  constructor(driver: Driver, folder: string, nextRef: number, logins?: Logins) {
    this.driver = driver;
    this.finder = new Finder(driver, nextRef);
    this.#folder = folder;
    this.#storage = new Map(Object.entries(logins?.storage ?? {}));
  }

  abort(): void {
    this.#current?.abort();
  }

  inspect(target: Query | undefined): Promise<Subject> {
    return inspect(this.#turn([]), target);
  }

  async perform(command: Command, expected?: Expected): Promise<Performed> {
    const { driver } = this;
    const news: string[] = [];
    const turn = { ...this.#turn(news), expected };
    const found = isAct(command) ? { text: await act(turn, command as Act) } : await read(turn, command as Reading);

    const [dialog, url, tabs] = await Promise.all([driver.dialog(), driver.url(), driver.tabs({ untitled: true })]);
    const mayHaveMoved = url !== this.#last.url || /^(?:open|back|snapshot|markdown|tabs)$/.test(command.action);
    const title = mayHaveMoved
      ? await driver
          .top()
          .call('title')
          .catch((error) => unlessInterrupted(error) ?? '')
      : this.#last.title;
    const { length } = tabs;
    if (length !== this.#last.tabs)
      news.push(
        `A tab has ${length > this.#last.tabs ? 'opened' : 'closed'}. This is tab ${tabs.findIndex(({ current }) => current) + 1} of ${length}.`,
      );
    if (url !== this.#last.url && !/^(?:open|back|snapshot|markdown|tabs|get_url)$/.test(command.action)) {
      news.push(`Now at ${url} (${JSON.stringify(title)}).`);
    }
    if (dialog) news.push(dialogOpen(dialog).message);
    this.#last = { url, title, tabs: length };
    return {
      report: { ...found, url, title, news },
      downloads: await driver.downloads(),
    };
  }

  /** `localStorage` can be read only where the tab is, so it is gathered as the session goes from site to site. */
  async logins(): Promise<Logins> {
    const reading = this.driver
      .top()
      .call('storage')
      .catch(() => undefined);
    const [cookies, stored] = await Promise.all([this.driver.cookies(), atMost(500, reading)]);
    if (stored) this.#storage.delete(stored.origin);
    if (stored && Object.keys(stored.items).length > 0) this.#storage.set(stored.origin, stored.items);
    return { cookies, storage: Object.fromEntries([...this.#storage].slice(-mostOrigins)) };
  }

  #turn(news: string[]): Turn {
    const { driver, finder } = this;
    this.abort();
    this.#current = new AbortController();
    const { signal } = this.#current;
    async function settle(frame: PageFrame, input: () => Promise<unknown>): Promise<void> {
      const isQuiet = await driver.settle(frame, () => input().catch(unlessInterrupted), signal);
      if (!isQuiet) news.push(`Some requests are still under way after ${patienceMs / 1000} s.`);
    }
    // An `open` may put a new tab in the place of one that has crashed.
    const anyTop: PageFrame = {
      call: (...args) => driver.top().call(...args),
      children: () => driver.top().children(),
    };
    return { driver, finder, signal, folder: this.#folder, settle, load: (going) => settle(anyTop, going) };
  }
}

/** Input that leads to a dialog or to another page has done its job. */
function unlessInterrupted(error: unknown): undefined {
  if (codeOf(error) !== 'dialog_open' && codeOf(error) !== 'page_changed') throw error;
}
