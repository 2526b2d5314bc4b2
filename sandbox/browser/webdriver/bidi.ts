import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'undici';
import { browserGone } from '../engine/faults.ts';
import type { Events, Results } from './protocol.ts';

type ResultOf<Method> = Method extends keyof Results ? Results[Method] : unknown;

/** A session's WebDriver BiDi socket. */
export class Bidi {
  readonly #socket: WebSocket;
  readonly #events = new EventEmitter();
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #lastId = 0;

  static async connect(url: string): Promise<Bidi> {
    const socket = new WebSocket(url);
    await once(socket, 'open', { signal: AbortSignal.timeout(10_000) });
    return new Bidi(socket);
  }

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.addEventListener('message', ({ data }) => this.#hear(data));
    socket.addEventListener('close', () => {
      for (const { reject } of this.#waiting.values()) reject(browserGone());
    });
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send<Method extends string>(method: Method, params: object): Promise<ResultOf<Method>> {
    if (!this.isOpen) return Promise.reject(browserGone());
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, params }));
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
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
  }

  #hear(data: string): void {
    const { type, id, method, params, result, error, message } = JSON.parse(data);
    if (type === 'event') return void this.#events.emit(method, params);
    if (type === 'success') this.#waiting.get(id)?.resolve(result as never);
    else this.#waiting.get(id)?.reject(new Error(`${error}: ${message}`));
    this.#waiting.delete(id);
  }
}
