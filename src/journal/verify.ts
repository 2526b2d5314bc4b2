import type { EventOf } from '../contract/event.ts';
import { type Entry, follows, isAuthentic, type Link, sha256 } from './chain.ts';
import type { SavedHead } from './heads.ts';
import type { Verification } from './journal.ts';
import type { JournalKeys } from './keys.ts';
import { type Signed, trusted } from './seal.ts';

export type StoredEvent = Entry & Link & { body: string };

/** Read in this order, each part covers the one before, even while other processes write. */
export interface Evidence {
  /** What the store finds wrong with itself. */
  store: Report;
  heads: SavedHead[];
  seals: Iterable<Signed & { number: number }>;
  events: AsyncIterable<StoredEvent>;
}

export interface Findings extends Verification {
  /** The problems that an operator may accept: something is missing, but nothing is forged. */
  losses: string[];
  lostHeads: SavedHead[];
}

export interface Report {
  losses: string[];
  forgeries: string[];
}

export async function verifyEvidence(evidence: Evidence, keys: JournalKeys): Promise<Findings> {
  const report = structuredClone(evidence.store);
  const { hashes, vouched } = checkSeals(evidence.seals, keys, report);
  const { events, sessions, accepted } = await checkEvents(evidence.events, vouched, keys, report);

  const lostHeads = evidence.heads.filter(({ head }) => !head || hashes.get(head.number) !== head.hash);
  for (const { name, head } of lostHeads) {
    const cause = head
      ? 'names a seal that the database lacks: it was cut, replaced or deleted'
      : 'is not signed by this home';
    report.losses.push(`The saved head ${name} ${cause}.`);
  }
  if (evidence.heads.length === 0 && events > 0) report.losses.push('No signed head is saved outside the database.');

  const losses = [...new Set(report.losses)].filter((loss) => !accepted.has(loss));
  const problems = [...report.forgeries, ...losses];
  const ok = problems.length === 0;
  return { ok, events, sessions, seals: hashes.size, problems, acceptedGaps: [...accepted], losses, lostHeads };
}

const place = (session: string, seq: number) => `event ${seq} of session ${JSON.stringify(session)}`;

/** For each place in a session, the hashes that seals give for it, and the first seal to give each. */
type Vouched = Map<string, Map<string, number>>;

function checkSeals(seals: Evidence['seals'], keys: JournalKeys, { losses, forgeries }: Report) {
  const hashes = new Map<number, string>();
  const vouched: Vouched = new Map();
  for (const stored of seals) {
    const { number } = stored;
    const seal = trusted('seal', stored, keys);
    hashes.set(number, sha256(stored.text));
    if (seal?.number !== number) {
      forgeries.push(`Seal ${number} was altered.`);
      continue;
    }
    if (seal.previous !== (hashes.get(number - 1) ?? ''))
      losses.push(`The seal before seal ${number} is missing or replaced.`);
    if (seal.unanchored) losses.push(`The saved heads were missing when seal ${number} was made.`);
    for (const [session, seq, hash] of seal.heads) {
      vouched.set(place(session, seq), (vouched.get(place(session, seq)) ?? new Map()).set(hash, number));
    }
  }
  return { hashes, vouched };
}

async function checkEvents(
  stored: Evidence['events'],
  vouched: Vouched,
  keys: JournalKeys,
  { losses, forgeries }: Report,
) {
  const tips = new Map<string, { seq: number; hash: string }>();
  const accepted = new Set<string>();
  let events = 0;
  for await (const event of stored) {
    events += 1;
    const { session, seq, hash } = event;
    const tip = tips.get(session) ?? { seq: 0, hash: '' };
    const here = place(session, seq);
    if (!isAuthentic(event, keys.tag))
      forgeries.push(`The content of ${here}${event.call ? ` (call ${event.call})` : ''} was altered.`);
    else if (seq <= tip.seq) forgeries.push(`The order was changed: ${here} comes after event ${tip.seq}.`);
    else if (seq > tip.seq + 1) losses.push(`${seq - tip.seq - 1} missing before ${here}.`);
    else if (!follows(event, tip.hash)) losses.push(`The event before ${here} was replaced.`);
    else if (event.type === 'gap')
      for (const loss of (JSON.parse(event.body) as EventOf<'gap'>['body']).problems) accepted.add(loss);
    vouched.get(here)?.delete(hash);
    tips.set(session, { seq, hash });
  }
  for (const [where, unseen] of vouched) {
    for (const number of unseen.values())
      losses.push(`Seal ${number} vouches for ${where}, which is missing or replaced.`);
  }
  return { events, sessions: tips.size, accepted };
}
