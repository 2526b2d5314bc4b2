import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'undici';
import { atMost } from '../../waiting.ts';
import { patienceMs } from '../engine/driver.ts';
import { browserGone } from '../engine/faults.ts';
import type { Events, Results } from './protocol.ts';

type ResultOf<Method> = Method extends keyof Results ? Results[Method] : unknown;

/** A session's WebDriver BiDi socket. */
export class Bidi {
  readonly #socket: WebSocket;
  readonly #events = new EventEmitter();
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #lastId = 0;
  #isProbing = false;

  static async connect(url: string): Promise<Bidi> {
    const socket = new WebSocket(url);
    await once(socket, 'open', { signal: AbortSignal.timeout(10_000) });
    return new Bidi(socket);
  }

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.addEventListener('message', ({ data }) => this.#hear(data));
    socket.addEventListener('close', () => this.close());
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send<Method extends string>(method: Method, params: object): Promise<ResultOf<Method>> {
    if (!this.isOpen) return Promise.reject(browserGone());
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, params }));
    const overdue = setTimeout(() => this.#probe(), patienceMs).unref();
    const reply = new Promise<ResultOf<Method>>((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    return reply.finally(() => clearTimeout(overdue));
  }

  /** For a command whose subject may be gone by the time that it arrives. */
  tell(method: string, params: object): Promise<unknown> {
    return this.send(method, params).catch(() => {});
  }

  /** Gives a way to stop listening. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => unknown): () => void {
    this.#events.on(name, listener);
    return () => this.#events.off(name, listener);
  }

  close(): void {
    this.#socket.close();
    for (const { reject } of this.#waiting.values()) reject(browserGone());
  }

  /** chromedriver speaks BiDi through a hidden tab. If that crashes, the socket stays open and says nothing more. */
  async #probe(): Promise<void> {
    if (this.#isProbing) return;
    this.#isProbing = true;
    if (!(await atMost(patienceMs, this.tell('browser.getUserContexts', {})))) this.close();
    this.#isProbing = false;
  }

  #hear(data: string): void {
    const { type, id, method, params, result, error, message } = JSON.parse(data);
    if (type === 'event') return void this.#events.emit(method, params);
    if (type === 'success') this.#waiting.get(id)?.resolve(result as never);
    else this.#waiting.get(id)?.reject(new Error(`${error}: ${message}`));
    this.#waiting.delete(id);
  }
}
