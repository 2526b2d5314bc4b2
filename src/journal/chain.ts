import { createHmac, hash, type KeyObject } from 'node:crypto';

/** What is hashed of an event. The body counts by its digest, so it can be stored apart. */
export interface Entry {
  session: string;
  /** The event's place in its session, from 1. */
  seq: number;
  call: string | null;
  step: number | null;
  at: number;
  type: string;
  key: string | null;
  digest: string;
}

export interface Link {
  /** Covers the entry and, through the hash before it, all of the session so far. */
  hash: string;
  /** Covers the entry and its hash under the home's key, so one event can be trusted without reading the others. */
  tag: string;
}

export const sha256 = (text: string) => hash('sha256', text);

export function link(entry: Entry, previous: string, key: KeyObject): Link {
  const text = textOf(entry);
  const chained = sha256(previous + text);
  return { hash: chained, tag: mac(key, chained + text) };
}

export const isAuthentic = (event: Entry & Link, key: KeyObject) => event.tag === mac(key, event.hash + textOf(event));
export const follows = (event: Entry & Link, previous: string) => event.hash === sha256(previous + textOf(event));

/** HMAC-SHA-256, cut to 128 bits. */
export const mac = (key: KeyObject, text: string) => createHmac('sha256', key).update(text).digest('hex').slice(0, 32);

function textOf({ session, seq, call, step, at, type, key, digest }: Entry): string {
  return JSON.stringify([session, seq, call, step, at, type, key, digest]);
}
