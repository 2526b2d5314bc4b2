import { sign, verify } from 'node:crypto';
import type { JournalKeys } from './keys.ts';

/** Vouches for the sessions that have grown since the seal before it. */
export interface Seal {
  /** From 1. */
  number: number;
  /** The SHA-256 of the text of the seal before. */
  previous: string;
  at: number;
  /** The last event, in the store's order, that this seal took into account. */
  through: number;
  heads: [session: string, seq: number, hash: string][];
  /** No saved head was found when this seal was made, so a cut before it would not show. */
  unanchored?: true;
}

/** Names a seal from outside the database. */
export interface Head {
  number: number;
  hash: string;
}

export interface Signed {
  text: string;
  signature: string;
}

interface Documents {
  seal: Seal;
  head: Head;
}

/** The kind is signed too, so that nothing in the database can be passed off as a saved head. */
export function signed<Kind extends keyof Documents>(kind: Kind, document: Documents[Kind], keys: JournalKeys): Signed {
  const text = JSON.stringify(document);
  return { text, signature: sign(null, Buffer.from(`${kind}\n${text}`), keys.signing).toString('hex') };
}

/** The document, if the home's key signed it. */
export function trusted<Kind extends keyof Documents>(
  kind: Kind,
  { text, signature }: Signed,
  keys: JournalKeys,
): Documents[Kind] | undefined {
  const valid =
    /^[0-9a-f]{128}$/.test(signature) &&
    verify(null, Buffer.from(`${kind}\n${text}`), keys.signing, Buffer.from(signature, 'hex'));
  return valid ? JSON.parse(text) : undefined;
}
