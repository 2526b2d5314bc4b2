import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { atMost } from '../../waiting.ts';
import { KeptOutput } from './kept-output.ts';
import type { Pipe } from './pipes.ts';

/** How to start one tree of processes, and how to end it. */
export interface Launch {
  argv: string[];
  env: Readonly<Record<string, string>>;
  /** Passed on from `firstExtraDescriptor` up. */
  descriptors: ('pipe' | number)[];
  /** Two launches with the same blueprint build the same enclosure, of the same files. */
  blueprint?: string;
  steer(child: ChildProcess, status: Socket): Controls;
  /** Called once, when nothing of the tree is left. */
  release(): void;
}

interface Controls {
  /** Lets an enclosure that waits for its instructions go ahead. Until then it touches no path. */
  build?(): Promise<void>;
  /** Ends it if it is still waiting for them. */
  dismiss?(): void;
  /** The process group that is asked to end before it is killed. */
  group: Promise<number | undefined>;
  kill(): Promise<void>;
  isIntact?(): Promise<boolean>;
}

const statusDescriptor = 3;
export const firstExtraDescriptor = 4;

/** Time for a program to remove its lock files. */
const graceMs = 300;

/** A negative id is a group. One that has ended already needs no signal. */
export function signal(id: number | undefined, name: NodeJS.Signals): void {
  try {
    if (id) process.kill(id, name);
  } catch {}
}

/** A command and all that it starts. */
export class ProcessTree {
  readonly stdout = new KeptOutput();
  readonly stderr = new KeptOutput();
  /** False if the enclosure could not be put up. `stderr` then says why. */
  readonly ready: Promise<boolean>;
  /** The command itself has ended and its output is in, but something that it started is still running. */
  readonly lingering: Promise<void>;
  /** Nothing is left, and all output is in. */
  readonly gone: Promise<void>;
  exitCode: number | undefined;
  onOutput = () => {};
  readonly #handles: { ref(): unknown; unref(): unknown }[];
  readonly #controls: Controls;
  readonly #orders: Socket;
  readonly #started: Promise<boolean>;
  #alive = true;

  constructor(launch: Launch, pipes: [Pipe, Pipe]) {
    const child = spawnWith(launch, pipes);
    const status = child.stdio[statusDescriptor] as Socket;
    const readers = pipes.map(({ reader }) => reader);
    this.#orders = (child.stdin as Socket).on('error', () => {});
    this.#handles = [child, ...(child.stdio.filter(Boolean) as Socket[]), ...readers];
    this.#controls = launch.steer(child, status);
    this.#keep(pipes[0], this.stdout);
    this.#keep(pipes[1], this.stderr);

    const heard = (word: string) =>
      new Promise<string>((resolve) => {
        status.on('data', (chunk) => {
          const rest = new RegExp(`^${word}(.*)`, 'm').exec(String(chunk))?.[1];
          if (rest !== undefined) resolve(rest);
        });
      });
    heard('exited').then((code) => {
      this.exitCode = Number(code);
    });
    status.on('error', () => {});
    this.gone = this.#watch(child, status, readers).finally(() => launch.release());
    const reached = (word: string) => Promise.race([heard(word).then(() => true), this.gone.then(() => false)]);
    this.ready = reached('ready');
    this.#started = reached('started');
    this.lingering = heard('lingering').then(() => nextTurn());
  }

  /** Resolves once the enclosure has all it needs to become `ready`. */
  async build(): Promise<void> {
    await this.#controls.build?.();
  }

  /** Hands over the one command that this tree will run. False if it did not start. */
  run(line: string, cwd: string, proxyUrl = ''): Promise<boolean> {
    this.#orders.end(`${cwd}\0${proxyUrl}\0${line}\0`);
    return this.#started;
  }

  /** Whether a tree that has waited for its command is still enclosed as planned. */
  async isIntact(): Promise<boolean> {
    return (await this.ready) && (await this.#controls.isIntact?.()) === true && this.#alive;
  }

  /** Whether the tree keeps this Node process from ending. */
  hold(held: boolean): void {
    for (const handle of this.#handles) held ? handle.ref() : handle.unref();
  }

  async kill(): Promise<void> {
    this.hold(true);
    this.#orders.destroy();
    this.#controls.dismiss?.();
    const group = await this.#controls.group;
    if (group && this.#alive) signal(-group, 'SIGTERM');
    await atMost(graceMs, this.gone);
    if (this.#alive) await this.#controls.kill();
    await this.gone;
  }

  #keep({ reader }: Pipe, output: KeptOutput): void {
    reader.on('data', (chunk: Buffer) => {
      output.add(chunk);
      this.onOutput();
    });
  }

  async #watch(child: ChildProcess, status: Socket, readers: Socket[]): Promise<void> {
    const closed = [status, ...readers].map((socket) => new Promise((resolve) => socket.once('close', resolve)));
    const code = await new Promise<number>((resolve) => {
      child.once('exit', (code, name) => resolve(code ?? 128 + (name ? constants.signals[name] : 0)));
      child.on('error', (error) => {
        this.stderr.add(Buffer.from(error.message));
        resolve(127);
      });
    });
    this.#alive = false;
    // This sets off the watchdog, where there is one. Without a sandbox, a process can escape it and hold a pipe open.
    status.end();
    await atMost(1000, Promise.all(closed));
    for (const socket of [status, ...readers]) socket.destroy();
    this.exitCode ??= code;
  }
}

function spawnWith({ argv: [program = '', ...args], env, descriptors, release }: Launch, pipes: Pipe[]) {
  const writers = pipes.map(({ writer }) => writer);
  try {
    // A session of its own leaves it no terminal to read from or to type into.
    const child = spawn(program, args, {
      cwd: '/',
      env,
      detached: true,
      stdio: ['pipe', ...writers, 'pipe', ...descriptors],
    });
    if (child.stdio?.[statusDescriptor]) return child;
    child.on('error', () => {});
    throw new Error('this process has too many open files');
  } catch (error) {
    release();
    throw error;
  } finally {
    for (const writer of writers) closeSync(writer);
  }
}
