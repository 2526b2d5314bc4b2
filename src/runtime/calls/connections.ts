import type { Connection } from '../../contract/network.ts';
import type { Journal } from '../../journal/journal.ts';
import type { Mask } from '../mask.ts';

const mostConnections = 500;

/**
 * The distinct connections of one call. They are recorded with its outcome. Those that a background process makes
 * later are notes of the session, under keys that number them.
 */
export class ConnectionLog {
  readonly #seen = new Map<string, Connection>();
  readonly #journal: Journal;
  readonly #call: { id: string; session: string };
  readonly #mask: Mask;
  #late?: number;

  constructor(journal: Journal, call: { id: string; session: string }, mask: Mask) {
    this.#journal = journal;
    this.#call = call;
    this.#mask = mask;
  }

  /** False once the log is full. A connection that cannot be recorded is not made. */
  note(made: Connection): boolean {
    const identity = JSON.stringify([made.host, made.port, made.proxy, made.refused]);
    if (this.#seen.has(identity)) return true;
    if (this.#seen.size >= mostConnections) return false;
    const body = this.#mask.data(made);
    this.#seen.set(identity, body);
    if (this.#late === undefined) return true;
    const { id, session } = this.#call;
    const event = { session, at: Date.now(), type: 'connected', key: keyOf(id, this.#late++), body } as const;
    this.#journal.append([event]).catch(() => {});
    return true;
  }

  /** For the call's ending. */
  close(): Connection[] | undefined {
    this.#late = 0;
    return this.#seen.size > 0 ? [...this.#seen.values()] : undefined;
  }
}

const keyOf = (call: string, number: number) => `${call} ${number}`;

export async function lateConnections(journal: Journal, session: string, call: string): Promise<Connection[]> {
  const connections: Connection[] = [];
  for (;;) {
    const event = await journal.find(session, 'connected', keyOf(call, connections.length));
    if (!event) return connections;
    connections.push(event.body);
  }
}
