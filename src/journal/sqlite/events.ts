import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JournalEvent } from '../../contract/event.ts';
import { Failure } from '../../contract/failure.ts';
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

/** SQLite would store anything else changed, and the event would look altered ever after. */
const isStorable = (text: unknown) => typeof text === 'string' && text.isWellFormed();
const unstorable = () => new Failure('invalid_input', 'A key or a session name must be well-formed text. Use another.');

/** The rows of the `events` and `payloads` tables. */
export function eventTable({ query }: Database, keys: JournalKeys) {
  const payload = (digest: string) =>
    query<{ body: string }>('SELECT body FROM payloads WHERE digest = unhex(?)').get(digest)?.body;

  function load(row: Row): StoredEvent & { id: number } {
    const body = row.body ?? payload(row.digest) ?? '';
    return { ...row, body, digest: sha256(body) };
  }

  const rows = (where: string, values: unknown[]) =>
    query<Row>(`SELECT ${columns} FROM events WHERE ${where}`).all(...values);

  return {
    /** Adds an event to its session's chain, unless its step or key is taken. `tips` lasts for one transaction. */
    insert(event: JournalEvent, tips: Tips): boolean {
      const { session, call = null, step = null, at, type, key = null } = event;
      if (!isStorable(session) || !isStorable(key ?? '')) throw unstorable();
      const tip = tips.get(session) ??
        query<{ seq: number; hash: string }>(
          'SELECT seq, lower(hex(hash)) AS hash FROM events WHERE session = ? ORDER BY seq DESC LIMIT 1',
        ).get(session) ?? { seq: 0, hash: '' };
      const body = JSON.stringify(event.body);
      const digest = sha256(body);
      const seq = tip.seq + 1;
      const { hash, tag } = link({ session, seq, call, step, at, type, key, digest }, tip.hash, keys.tag);
      // A stored copy that was altered stays as evidence, and must not spoil this record too.
      const inline = body.length <= longestInline || (payload(digest) ?? body) !== body;
      const { changes } = query(
        `INSERT INTO events (session, seq, call, step, at, type, key, hash, tag, digest, body)
         VALUES (?, ?, ?, ?, ?, ?, ?, unhex(?), unhex(?), unhex(?), ?) ON CONFLICT DO NOTHING`,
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
