import { chmodSync, closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { HostPrograms } from '../host-programs.ts';

export interface Pipe {
  reader: Socket;
  /** For the child. The caller closes it. */
  writer: number;
}

const batch = 8;

/**
 * Real pipes for a command's output. Node would give it sockets, on which `echo … > /dev/stderr` and `tee /dev/stdout`
 * fail. Node cannot make a pipe either, so named ones are made a few at a time and used again.
 */
export class Pipes {
  readonly #folder: string;
  readonly #programs: HostPrograms;
  readonly #free: string[] = [];
  #made = 0;

  constructor(folder: string, programs: HostPrograms) {
    this.#folder = folder;
    this.#programs = programs;
  }

  /** One for stdout and one for stderr. */
  async openPair(): Promise<[Pipe, Pipe]> {
    while (this.#free.length < 2) {
      const names = Array.from({ length: batch }, () => join(this.#folder, `pipe-${this.#made++}`));
      await this.#programs.output('mkfifo', names);
      this.#free.push(...names);
    }
    const [first, second] = this.#free.splice(-2) as [string, string];
    const stdout = this.#open(first);
    try {
      return [stdout, this.#open(second)];
    } catch (error) {
      closeSync(stdout.writer);
      throw error;
    }
  }

  #open(name: string): Pipe {
    // Its last user could have changed its mode.
    chmodSync(name, 0o600);
    const fd = openSync(name, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const writer = openSync(name, constants.O_WRONLY);
      const reader = new Socket({ fd, readable: true, writable: false });
      // Only its end shows that no process can still write to it.
      reader.once('end', () => this.#free.push(name)).on('error', () => {});
      return { writer, reader: reader.resume() };
    } catch (error) {
      closeSync(fd);
      throw error;
    }
  }
}
