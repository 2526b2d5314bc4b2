import { mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { HostPrograms } from '../host-programs.ts';
import { isAbandoned, ownedName } from '../owner.ts';

/** One session's own folders, as the host names them. */
export interface PrivateFolders {
  temp: string;
  home: string;
}

/** A runtime's folder for what lasts only as long as it does. It lies in Toolwarden's home, which no tool can read. */
export class Scratch {
  readonly folder: string;
  readonly #programs: HostPrograms;
  readonly #tidied: Promise<unknown>;

  constructor(home: string, programs: HostPrograms) {
    const parent = join(home, 'shell');
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    this.#programs = programs;
    this.#tidied = Promise.all(
      readdirSync(parent)
        .filter(isAbandoned)
        .map((name) => this.#remove(join(parent, name))),
    );
    this.folder = join(realpathSync(parent), ownedName());
    mkdirSync(this.folder, { mode: 0o700 });
  }

  privateFolders(homeFiles: Record<string, string>): PrivateFolders {
    const parent = mkdtempSync(join(this.folder, 's'));
    const folders = { temp: join(parent, 'tmp'), home: join(parent, 'home') };
    mkdirSync(folders.temp);
    mkdirSync(folders.home);
    for (const [name, content] of Object.entries(homeFiles)) {
      mkdirSync(dirname(join(folders.home, name)), { recursive: true });
      writeFileSync(join(folders.home, name), content);
    }
    return folders;
  }

  async close(): Promise<void> {
    await Promise.all([this.#tidied, this.#remove(this.folder)]);
  }

  /** What cannot be removed now is tried again by the next runtime. */
  async #remove(folder: string): Promise<void> {
    const remove = () => rm(folder, { recursive: true, force: true });
    // Some tools, such as Go, make their caches read-only.
    const unlock = () => this.#programs.output('chmod', ['-R', 'u+rwx', folder]);
    await remove()
      .catch(() => unlock().then(remove))
      .catch(() => {});
  }
}
