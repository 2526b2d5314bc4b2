import { mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { codeOf } from '../../../src/contract/failure.ts';
import type { HostPrograms } from '../host-programs.ts';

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
    this.folder = realpathSync(mkdtempSync(join(parent, `${process.pid}@${hostname()}-`)));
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

function isAbandoned(name: string): boolean {
  const [, pid, host] = /^(\d+)@(.*)-\w{6}$/.exec(name) ?? [];
  if (host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
