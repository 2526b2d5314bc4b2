import {
  accessSync,
  type BigIntStats,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { codeOf } from '../../src/contract/failure.ts';
import { claimDraft, type Draft } from './draft.ts';
import { fault, unlessMissing } from './explain.ts';
import { pinFolder, pinOrMakeFolder } from './pinned-folder.ts';
import { type OpenFile, openEntry, openFile, readWhole, versionOf } from './source.ts';
import type { Plan, Store } from './store.ts';

export function diskStore(signal: AbortSignal): Store {
  return {
    async read({ path }, use) {
      const file = openFile(path);
      try {
        return await use(file);
      } finally {
        file.close();
      }
    },
    async change({ path }, intent, plan) {
      const folder = (intent === 'write' ? pinOrMakeFolder : pinFolder)(dirname(path));
      try {
        const entry = folder.at(basename(path));
        const existing = statsOf(entry);
        // Before any draft is made: beside the workspace's own folder, it would lie outside the fence.
        if (existing?.isDirectory()) throw fault('EISDIR');
        // The new content of a private file must not be open to others even while it is a draft.
        const draft = await claimDraft(folder, basename(path), existing ? 0o600 : 0o666, signal);
        try {
          await commit(entry, draft, plan, signal);
        } finally {
          if (isHeld(draft)) unlinkSync(draft.entry);
          closeSync(draft.descriptor);
        }
      } finally {
        folder.close();
      }
    },
  };
}

/** A rename would replace a file whatever its own permissions say, so they are checked here. */
export function openToChange(entry: string): OpenFile | undefined {
  return unlessMissing(() => {
    accessSync(entry, constants.W_OK);
    return openEntry(entry);
  });
}

async function commit(entry: string, draft: Draft, plan: Plan, signal: AbortSignal): Promise<void> {
  const current = openToChange(entry);
  try {
    const { bytes, append, idle } = await plan(current);
    if (idle) return;
    signal.throwIfAborted();
    // In place, so that a program that has the file open, as with a log, loses nothing. But the other names of a
    // hard-linked file may lie outside the fence, so that one is replaced.
    if (append && current?.stats.nlink === 1n) return appendInPlace(entry, current, bytes);

    writeFileSync(draft.descriptor, append && current ? Buffer.concat([readWhole(current), bytes]) : bytes);
    if (current) {
      inherit(draft, current.stats);
      // Otherwise a power cut could keep the rename and lose the content, and with it both versions.
      await promisify(fdatasync)(draft.descriptor);
      signal.throwIfAborted();
    }
    // Other programs do not know of the draft.
    const now = statsOf(entry);
    if ((now && versionOf(now)) !== (current && versionOf(current.stats)) || !isHeld(draft)) throw fault('ESTALE');
    renameSync(draft.entry, entry);
  } finally {
    current?.close();
  }
}

function appendInPlace(entry: string, current: OpenFile, bytes: Buffer): void {
  const file = openEntry(entry, constants.O_WRONLY | constants.O_APPEND);
  try {
    if (file.stats.ino !== current.stats.ino || file.stats.nlink !== 1n) throw fault('ESTALE');
    try {
      writeFileSync(file.descriptor, bytes);
    } catch (error) {
      ftruncateSync(file.descriptor, file.size);
      throw error;
    }
  } finally {
    file.close();
  }
}

/** Set-user-ID and set-group-ID go, as they do when a file is written in place. */
function inherit({ descriptor }: Draft, { mode, uid, gid }: BigIntStats): void {
  try {
    // Only root may give a file away, but anyone may keep it in a group of their own.
    fchownSync(descriptor, process.geteuid?.() === 0 ? Number(uid) : -1, Number(gid));
  } catch (error) {
    if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'EINVAL') throw error;
  }
  fchmodSync(descriptor, Number(mode) & 0o777);
}

/** False once the draft has been renamed, or was taken for abandoned while this process stood still. */
function isHeld({ entry, descriptor }: Draft): boolean {
  return statsOf(entry)?.ino === fstatSync(descriptor, { bigint: true }).ino;
}

function statsOf(entry: string): BigIntStats | undefined {
  return lstatSync(entry, { bigint: true, throwIfNoEntry: false });
}
