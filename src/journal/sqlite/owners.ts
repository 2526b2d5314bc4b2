import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf } from '../../contract/failure.ts';

/**
 * Tells which processes of a home are alive. Each holds a lock on an empty file, which the kernel drops when the
 * process dies. Unlike a process id, a lock is never reused and means the same in every container.
 */
export function openOwners(home: string) {
  const folder = join(home, 'owners');
  const me = randomUUID().slice(-12);
  let lock: Sqlite.Database | undefined;

  function isAlive(owner: string): boolean {
    if (owner === me) return true;
    if (!statSync(join(folder, owner), { throwIfNoEntry: false })) return false;
    let probe: Sqlite.Database | undefined;
    try {
      probe = new Sqlite(join(folder, owner), { readonly: true, timeout: 0 });
      probe.pragma('user_version');
      return false;
    } catch (error) {
      // Any doubt counts as life, unless the file has just gone.
      return codeOf(error) === 'SQLITE_BUSY' || statSync(join(folder, owner), { throwIfNoEntry: false }) !== undefined;
    } finally {
      probe?.close();
    }
  }

  /** A young file may be one that its process is about to lock. */
  function removeLeftovers(): void {
    for (const owner of readdirSync(folder)) {
      const made = statSync(join(folder, owner), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (made < Date.now() - 60_000 && !isAlive(owner)) rmSync(join(folder, owner), { force: true });
    }
  }

  return {
    isAlive,
    /** This process's name, locked from the first time that it is asked for. */
    me(): string {
      if (lock) return me;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      removeLeftovers();
      lock = new Sqlite(join(folder, me)).exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      return me;
    },
    close(): void {
      lock?.close();
      rmSync(join(folder, me), { force: true });
    },
  };
}

export type Owners = ReturnType<typeof openOwners>;
