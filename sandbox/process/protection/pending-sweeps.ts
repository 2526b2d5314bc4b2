import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAbandoned, ownedName } from '../owner.ts';
import type { Sighting } from './survey.ts';

export interface AbandonedSweep {
  baseline: Map<string, Sighting>;
  /** The command was dead by this time, so whatever changed later is not its work. */
  until: number;
  settle(): void;
}

const beatMs = 1000;

/** Notes on disk the sweep that each running command is owed, so that it happens even if this process is killed. */
export class PendingSweeps {
  readonly #folder: string;

  constructor(home: string, roots: readonly string[]) {
    this.#folder = join(home, 'sweeps', createHash('sha256').update(roots.join('\0')).digest('hex').slice(0, 32));
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  /** Returns the way to strike it off. */
  add(baseline: Map<string, Sighting>): () => void {
    const file = join(this.#folder, ownedName());
    writeFileSync(file, JSON.stringify([...baseline]), { mode: 0o600 });
    const beat = setInterval(() => utimes(file, new Date(), new Date(), () => {}), beatMs).unref();
    return () => {
      clearInterval(beat);
      rmSync(file, { force: true });
    };
  }

  abandoned(): AbandonedSweep[] {
    return readdirSync(this.#folder)
      .filter(isAbandoned)
      .flatMap((name) => {
        const file = join(this.#folder, name);
        const settle = () => rmSync(file, { force: true });
        try {
          const baseline = new Map<string, Sighting>(JSON.parse(readFileSync(file, 'utf8')));
          return [{ baseline, until: statSync(file).mtimeMs + 2 * beatMs, settle }];
        } catch {
          // Another process has settled it, or it was cut short, in which case its command never started.
          settle();
          return [];
        }
      });
  }
}
