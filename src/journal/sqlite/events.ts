import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JournalEvent } from '../../contract/event.ts';
import { isAuthentic, link, sha256 } from '../chain.ts';
import { altered } from '../journal.ts';
import type { JournalKeys } from '../keys.ts';
import type { StoredEvent } from '../verify.ts';
import type { Database } from './database.ts';

/** A longer body is stored once, by its digest. */
const longestInline = 2048;

type Row = Omit<StoredEvent, 'body'> & { id: number; body: string | null };
export type Tips = Map<string, { seq: number; hash: string }>;

const columns = `id, session, seq, call, step, at, type, key, body,
  lower(hex(hash)) AS hash, lower(hex(tag)) AS tag, lower(hex(digest)) AS digest`;

/** The rows of the `events` and `payloads` tables. */
export function eventTable({ query }: Database, keys: JournalKeys) {
  function load(row: Row): StoredEvent & { id: number } {
    const payload = () => query<{ body: string }>('SELECT body FROM payloads WHERE digest = unhex(?)').get(row.digest);
    const body = row.body ?? payload()?.body ?? '';
    return { ...row, body, digest: sha256(body) };
  }

  const rows = (where: string, values: unknown[]) =>
    query<Row>(`SELECT ${columns} FROM events WHERE ${where}`).all(...values);

  return {
    /** Adds an event to its session's chain, unless its step or key is taken. `tips` lasts for one transaction. */
    insert(event: JournalEvent, tips: Tips): boolean {
      const { session, call = null, step = null, at, type, key = null } = event;
      const tip = tips.get(session) ??
        query<{ seq: number; hash: string }>(
          'SELECT seq, lower(hex(hash)) AS hash FROM events WHERE session = ? ORDER BY seq DESC LIMIT 1',
        ).get(session) ?? { seq: 0, hash: '' };
      const body = JSON.stringify(event.body);
      const digest = sha256(body);
      const seq = tip.seq + 1;
      const { hash, tag } = link({ session, seq, call, step, at, type, key, digest }, tip.hash, keys.tag);
      const inline = body.length <= longestInline;
      const { changes } = query(
        `INSERT OR IGNORE INTO events (session, seq, call, step, at, type, key, hash, tag, digest, body)
         VALUES (?, ?, ?, ?, ?, ?, ?, unhex(?), unhex(?), unhex(?), ?)`,
      ).run(session, seq, call, step, at, type, key, hash, tag, inline ? null : digest, inline ? body : null);
      if (changes === 0) return false;
      if (!inline) query('INSERT OR IGNORE INTO payloads VALUES (unhex(?), ?)').run(digest, body);
      tips.set(session, { seq, hash });
      return true;
    },

    /** As they are stored, trusted or not. */
    stored: (where: string, ...values: unknown[]) => rows(where, values).map(load),

    read(where: string, ...values: unknown[]): JournalEvent[] {
      return rows(where, values).map((row) => {
        const stored = load(row);
        if (!isAuthentic(stored, keys.tag)) throw altered(row.call ?? row.session);
        const { session, call, step, at, type, key } = stored;
        const event = { session, at, type, body: JSON.parse(stored.body) };
        return { ...event, ...(call !== null && { call, step }), ...(key !== null && { key }) } as JournalEvent;
      });
    },

    /** All events, or one session's, a page at a time so that memory stays flat and other work goes on. */
    async *scan(session?: string): AsyncGenerator<StoredEvent> {
      const page = (last?: Row) =>
        session === undefined
          ? rows('id > ? ORDER BY id LIMIT 1000', [last?.id ?? -Infinity])
          : rows('session = ? AND seq > ? ORDER BY seq LIMIT 1000', [session, last?.seq ?? 0]);
      for (let found = page(); found.length > 0; found = found.length < 1000 ? [] : page(found.at(-1))) {
        for (const row of found) yield load(row);
        await nextTurn();
      }
    },

    lastId: () => query<{ id: number | null }>('SELECT max(id) AS id FROM events').get()?.id ?? 0,
  };
}

export type EventTable = ReturnType<typeof eventTable>;
