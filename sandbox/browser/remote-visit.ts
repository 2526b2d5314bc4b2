import { randomUUID } from 'node:crypto';
import { proxy, type Remote } from 'comlink';
import type { Backend } from '../../src/contract/browser.ts';
import type { CallScope } from '../../src/contract/capabilities.ts';
import { Failure } from '../../src/contract/failure.ts';
import { atMost, unlessAborted } from '../waiting.ts';
import type { Logins } from './engine/driver.ts';
import type { Engine, Reply } from './engine/engine.ts';
import type { Berth, Fleet } from './fleet.ts';
import { type Gate, openGate } from './gate.ts';

/** What outlasts a visit. */
export interface Memory {
  scope?: CallScope;
  nextRef: number;
  logins?: Logins;
}

/** A visit in the worker, as the main thread holds it. */
export class RemoteVisit {
  readonly backend: Backend;
  readonly gate: Promise<Gate>;
  readonly #name = randomUUID();
  readonly #memory: Memory;
  readonly #berth: Berth;
  readonly #ready: Promise<void>;

  constructor(fleet: Fleet, backend: Backend, memory: Memory & { scope: CallScope }) {
    const { network, settings } = fleet.options;
    const launch = fleet.programs.launchSettings(backend, '');
    [this.backend, this.#memory, this.#berth] = [backend, memory, fleet.berth()];
    const { shared, own } = this.#berth.folders;
    this.gate = openGate(network, settings.resource_domains, () => memory.scope);
    this.#ready = this.gate.then((gate) => {
      const { nextRef, logins } = memory;
      const opening = {
        backend,
        launch: { ...launch, folder: shared },
        proxy: gate.proxy,
        folder: own,
        nextRef,
        logins,
      };
      return this.#ask((engine) => engine.begin(this.#name, opening, proxy(gate.mayNavigate)));
    });
    this.#ready.catch(() => {});
  }

  async ask<Output>(signal: AbortSignal, question: (engine: Remote<Engine>, name: string) => Promise<Reply<Output>>) {
    await unlessAborted(signal, this.#ready);
    const abort = () => this.#berth.link.ask((engine) => engine.abort(this.#name)).catch(() => {});
    signal.addEventListener('abort', abort);
    const asking = this.#ask((engine) => question(engine, this.#name));
    return unlessAborted(signal, asking).finally(() => signal.removeEventListener('abort', abort));
  }

  /** Nothing, if the browser does not say in time. */
  logins(): Promise<Logins | undefined> {
    return this.ask(AbortSignal.timeout(2000), (engine, name) => engine.logins(name)).catch(() => undefined);
  }

  async close(): Promise<void> {
    await this.gate.then(
      (gate) => gate.close(),
      () => {},
    );
    const ending = this.#ready.finally(() => this.#berth.link.ask((engine) => engine.end(this.#name)));
    await atMost(3000, ending).catch(() => {});
    await this.#berth.release();
  }

  async #ask<Output>(question: (engine: Remote<Engine>) => Promise<Reply<Output>>): Promise<Output> {
    const reply = await this.#berth.link.ask(question);
    this.#memory.nextRef = Math.max(this.#memory.nextRef, reply.nextRef ?? 0);
    if ('failure' in reply) throw new Failure(reply.failure.code, reply.failure.message);
    return reply.output;
  }
}
