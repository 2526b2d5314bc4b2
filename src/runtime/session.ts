import { randomBytes } from 'node:crypto';
import { Failure } from '../contract/failure.ts';
import type { Policy } from '../contract/policy.ts';
import { sha256 } from '../journal/chain.ts';
import type { Journal } from '../journal/journal.ts';
import { type CompiledPolicy, compilePolicy } from '../policy/decide.ts';
import type { SessionOptions } from './api.ts';
import type { Mask } from './mask.ts';

const validName = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

export interface PolicyInForce {
  plain: Policy;
  compiled: CompiledPolicy;
  /** Names it among a session's events. */
  key: string;
}

export function putInForce(plain: Policy): PolicyInForce {
  return { plain, compiled: compilePolicy(plain), key: sha256(JSON.stringify(plain)).slice(0, 16) };
}

export interface SessionState {
  readonly id: string;
  readonly policy: PolicyInForce;
  /** The config's secrets, and those that the session has come by. */
  mask: Mask;
  /** Puts the session and its policy on record, once. Fails if the session is another workspace's or owner's. */
  open(): Promise<void>;
}

export function sessionState(
  journal: Journal,
  policy: PolicyInForce,
  mask: Mask,
  { id: named, owner }: SessionOptions,
): SessionState {
  if (named !== undefined && !(typeof named === 'string' && validName.test(named))) {
    throw new Failure(
      'invalid_session',
      "A session's name must be text of 1 to 200 characters, without control characters.",
    );
  }
  const id = named ?? randomBytes(8).toString('hex');
  const { workspace } = policy.plain.bounds;
  let opening: Promise<void> | undefined;

  async function open(): Promise<void> {
    const note = { session: id, at: Date.now() };
    const inForce = { ...note, type: 'policy', key: policy.key, body: policy.plain } as const;
    const opened = { ...note, type: 'opened', key: 'workspace', body: { workspace, owner } } as const;
    if ((await journal.append([opened, inForce])) === 'written') return;
    const made = (await journal.find(id, 'opened', 'workspace'))?.body;
    if (made?.workspace !== workspace || made.owner !== owner) {
      const message = `The session "${id}" belongs to another workspace or token. Use another name.`;
      throw new Failure('foreign_session', message, { status: 'denied' });
    }
    await journal.append([inForce]);
  }

  return {
    id,
    policy,
    mask,
    open: () =>
      (opening ??= open().catch((error) => {
        opening = undefined;
        throw error;
      })),
  };
}
