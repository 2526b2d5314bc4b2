import type { JournalEvent } from '../../contract/event.ts';
import type { Database } from './database.ts';
import type { EventTable } from './events.ts';

/** SQLite cannot tell one process of another's commit, so it is asked this often while anyone listens. */
const pollInterval = 25;

interface Subscriber {
  listener(event: JournalEvent): void;
  wants(call: string | null): boolean;
  /** The last event that it has been offered. */
  seen: number;
}

export function openFeed({ query }: Database, events: EventTable) {
  const subscribers = new Set<Subscriber>();
  let timer: NodeJS.Timeout | undefined;

  function offer(subscriber: Subscriber): void {
    const fresh = query<{ id: number; call: string | null }>('SELECT id, call FROM events WHERE id > ? ORDER BY id');
    for (const { id, call } of fresh.all(subscriber.seen)) {
      subscriber.seen = id;
      if (subscribers.has(subscriber) && subscriber.wants(call))
        quietly(() => events.read('id = ?', id).forEach((event) => void subscriber.listener(event)));
    }
  }

  function poll(): void {
    for (const subscriber of subscribers) quietly(() => offer(subscriber));
  }

  return {
    poll,
    subscribe(listener: Subscriber['listener'], wants: Subscriber['wants'] = () => true): () => void {
      const subscriber = { listener, wants, seen: events.lastId() };
      if (subscribers.size === 0) timer = setInterval(poll, pollInterval);
      subscribers.add(subscriber);
      return () => {
        if (subscribers.delete(subscriber) && subscribers.size === 0) clearInterval(timer);
      };
    },
    close(): void {
      subscribers.clear();
      clearInterval(timer);
    },
  };
}

/** A listener's fault, an altered event or a failed read has no caller to go to, and must not stop the others. */
function quietly(work: () => void): void {
  try {
    work();
  } catch {}
}
