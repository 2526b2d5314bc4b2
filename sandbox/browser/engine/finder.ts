import { setTimeout as sleep } from 'node:timers/promises';
import type { Query } from '../../../src/contract/browser.ts';
import { codeOf, Failure } from '../../../src/contract/failure.ts';
import { atMost } from '../../waiting.ts';
import { type Match, mostRefs, type Numbered, type OutlineOptions } from '../agent-api.ts';
import { type Driver, type PageFrame, patienceMs } from './driver.ts';

export interface Found extends Match {
  frame: PageFrame;
}

/** A frame of another site has a process of its own, and one that hangs must not hide the page. */
const framePatienceMs = 1500;
const mostFrames = 50;

/** Looks through a page and its frames, and numbers the elements that it reports. */
export class Finder {
  next: number;
  readonly #driver: Driver;

  constructor(driver: Driver, next: number) {
    this.#driver = driver;
    this.next = next;
  }

  /** The matches of the outermost frame that has a visible one, or else any that are hidden. */
  async all(query: Query): Promise<Found[]> {
    let hidden: Found[] = [];
    const frames = [this.#driver.top()];
    for (const frame of frames) {
      const reply = await this.#numbering(frame, (next) => frame.call('find', query, next));
      if (reply?.invalid) {
        throw new Failure(
          'invalid_input',
          `"${query.value}" is not a selector. Give a ref such as @e3, CSS, or text=…`,
        );
      }
      const found = reply?.matches.map((match) => ({ ...match, frame })) ?? [];
      const leadsOn = query.by === 'focus' && found[0]?.element.startsWith('frame ');
      if (!leadsOn && found.some(({ visible }) => visible || query.by === 'ref')) return found;
      if (hidden.length === 0) hidden = found;
      if (reply && frames.length < mostFrames) frames.push(...(await frame.children()).values());
    }
    return hidden;
  }

  /** Waits for the one element that a query means. A ref that is stale fails at once, since it can never come back. */
  async one(query: Query, signal: AbortSignal, until = Date.now() + patienceMs): Promise<Found> {
    const found = await retry(until, signal, async () => {
      const [first, ...others] = await this.all(query);
      if (first && others.length > 0 && first.visible) throw ambiguous(query, [first, ...others]);
      if (!first && query.by === 'ref') throw stale(query);
      return first;
    });
    if (found) return found;
    throw new Failure('element_not_found', `Nothing matches ${show(query)}. Take a snapshot, and use a ref from it.`);
  }

  async outline(frame: PageFrame, options: OutlineOptions, budget = { frames: mostFrames }): Promise<string[]> {
    const reply = await this.#numbering(frame, (next) => frame.call('outline', options, next));
    if (!reply) return ['[This frame does not answer.]'];
    const children = reply.lines.some((line) => typeof line !== 'string') ? await frame.children() : undefined;
    const lines: string[][] = [];
    for (const line of reply.lines) {
      const child = typeof line !== 'string' && budget.frames-- > 0 && children?.get(line.frame);
      const inner = child ? await this.outline(child, { ...options, root: undefined }, budget) : [];
      lines.push(typeof line === 'string' ? [line] : inner.map((each) => each.replace(/^/gm, line.indent)));
    }
    if (reply.cut) lines.push(['[The page goes on. Give a selector for the part that you need.]']);
    return lines.flat();
  }

  async #numbering<Reply extends Numbered>(frame: PageFrame, ask: (next: number) => Promise<Reply>) {
    const { next } = this;
    // Should no reply come, the frame may have handed out this many all the same.
    this.next += mostRefs;
    const reply = frame.parent ? await atMost(framePatienceMs, ask(next).catch(unlessNavigated)) : await ask(next);
    if (reply) this.next = reply.next;
    return reply;
  }
}

/** Tries until there is a result or the time is up. A page that is being replaced counts as none yet. */
export async function retry<T>(until: number, signal: AbortSignal, attempt: () => Promise<T | undefined>) {
  for (let pause = 5; ; pause = Math.min(2 * pause, 100)) {
    signal.throwIfAborted();
    const result = await attempt().catch(unlessNavigated);
    if (result !== undefined || Date.now() >= until) return result;
    await sleep(pause);
  }
}

export function unlessNavigated(error: unknown): undefined {
  if (codeOf(error) !== 'page_changed') throw error;
}

export function show({ by, value }: Query): string {
  return by === 'ref' ? `@e${value}` : `${by === 'css' ? '' : `${by} `}"${value}"`;
}

function stale(query: Query): Failure {
  const message = `${show(query)} is stale: its element is no longer on the page, and nothing was touched. Take a new snapshot.`;
  return new Failure('stale_ref', message);
}

function ambiguous(query: Query, found: Found[]): Failure {
  const lines = found.map(({ ref, element }) => `@e${ref} ${element}`);
  return new Failure(
    'ambiguous_selector',
    [`Several elements match ${show(query)}. Use the ref of one:`, ...lines].join('\n'),
  );
}
