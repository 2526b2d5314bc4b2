import { Failure, messageOf } from '../contract/failure.ts';
import type { Journal } from '../journal/journal.ts';
import { type JournalKeys, journalKeys } from '../journal/keys.ts';
import { openJournal } from '../journal/sqlite/open-journal.ts';
import type { Operator } from './api.ts';
import { type Halt, openHalt } from './halt.ts';
import { resolveHome } from './home.ts';
import { openApprovals } from './inbox/approvals.ts';
import { notify } from './notify.ts';
import { openTrace } from './trace/trace.ts';

export interface OpenHome {
  path: string;
  keys: JournalKeys;
  journal: Journal;
  halt: Halt;
}

export async function openHome(path: string): Promise<OpenHome> {
  try {
    const keys = journalKeys(path);
    const journal = await openJournal(path, keys);
    return { path, keys, journal, halt: openHalt(path, journal) };
  } catch (error) {
    if (error instanceof Failure) throw error;
    const message = `The home ${path} cannot be used: ${messageOf(error)}. Name a folder that you can write to.`;
    throw new Failure('invalid_config', message, { cause: error });
  }
}

export function operatorOf({ path, journal, halt }: OpenHome): Operator {
  let closing: Promise<void> | undefined;
  return {
    home: path,
    approvals: openApprovals(journal),
    trace: openTrace(journal),
    halt: () => halt.turnOn(),
    resume: halt.turnOff,
    halted: async () => halt.isOn(),
    subscribe: (listener) => journal.subscribe((event) => notify(listener, event)),
    close: () => (closing ??= journal.close()),
  };
}

export async function createOperator({ home }: { home?: string } = {}): Promise<Operator> {
  return operatorOf(await openHome(resolveHome(home)));
}
