import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import type { CallScope } from '../../src/contract/capabilities.ts';
import { Failure, messageOf } from '../../src/contract/failure.ts';
import { createSeats } from './seats.ts';
import { createLeash, revoke, type TaskReply } from './task.ts';
import type findFiles from './tasks/find-files.ts';
import type grepFiles from './tasks/grep-files.ts';

/** Each file in `tasks/`, by name. */
interface Tasks {
  'find-files': typeof findFiles;
  'grep-files': typeof grepFiles;
}

type InputOf<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0]['input'];
type OutputOf<Name extends keyof Tasks> = Extract<Awaited<ReturnType<Tasks[Name]>>, { output: unknown }>['output'];
type TaskScope = Pick<CallScope, 'signal' | 'offTheClock'>;

export interface Workers {
  /** Rejects with a `Failure`: the task's own, the signal's reason, or `worker_failed`. */
  run<Name extends keyof Tasks>(task: Name, input: InputOf<Name>, scope: TaskScope): Promise<OutputOf<Name>>;
  /** Stops every task and thread. */
  close(): Promise<void>;
}

export interface WorkerOptions {
  /** The most tasks at once. It exceeds a small machine's cores, so that a few stuck tasks hold up no others. */
  size?: number;
  fileOf?(task: string): string;
}

/** How long a stopped task has to collect its killed child and return, which saves its thread. */
const graceMs = 100;

export function openWorkers(options: WorkerOptions = {}): Workers {
  const { size = Math.max(8, availableParallelism()), fileOf = bundledTask } = options;
  const seats = createSeats(size);
  const running = new Map<Promise<unknown>, AbortController>();
  const files = new Map<string, string>();
  let pool: Promise<Piscina> | undefined;
  let closed = false;

  async function execute<Output>(task: string, input: unknown, signal: AbortSignal): Promise<Output> {
    const leash = createLeash();
    const thread = new AbortController();
    let grace: NodeJS.Timeout | undefined;
    signal.addEventListener('abort', () => {
      revoke(leash);
      grace = setTimeout(() => thread.abort(), graceMs);
    });
    try {
      signal.throwIfAborted();
      const filename = files.get(task) ?? fileOf(task);
      files.set(task, filename);
      pool ??= startPool(size);
      const reply: TaskReply<Output> = await (await pool).run({ input, leash }, { filename, signal: thread.signal });
      signal.throwIfAborted();
      if ('failure' in reply) throw new Failure(reply.failure.code, reply.failure.message);
      return reply.output;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      const message = `The worker for this call failed: ${messageOf(error)}. Try again, with less input if it recurs.`;
      throw new Failure('worker_failed', message, { cause: error });
    } finally {
      clearTimeout(grace);
      revoke(leash);
    }
  }

  async function seated<Output>(task: string, input: unknown, signal: AbortSignal, scope: TaskScope): Promise<Output> {
    if (!seats.tryTake()) await scope.offTheClock(seats.wait(signal));
    try {
      return await execute(task, input, signal);
    } finally {
      seats.release();
    }
  }

  return {
    async run<Name extends keyof Tasks>(task: Name, input: InputOf<Name>, scope: TaskScope) {
      scope.signal.throwIfAborted();
      if (closed) throw closing();
      const stop = new AbortController();
      const forward = () => stop.abort(scope.signal.reason);
      scope.signal.addEventListener('abort', forward);
      const work = seated<OutputOf<Name>>(task, input, stop.signal, scope);
      running.set(work, stop);
      try {
        return await work;
      } finally {
        running.delete(work);
        scope.signal.removeEventListener('abort', forward);
      }
    },
    async close() {
      closed = true;
      for (const stop of running.values()) stop.abort(closing());
      await Promise.allSettled(running.keys());
      await (await pool)?.destroy();
    },
  };
}

async function startPool(size: number): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina({
    minThreads: 0,
    maxThreads: size,
    idleTimeout: 300_000,
    // A thread that blocks between tasks could not collect its children.
    atomics: 'disabled',
    // The host's flags, such as a loader or `--input-type`, are not meant for these files.
    execArgv: [],
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  });
  // A thread that dies between tasks belongs to no call, and the next task starts a fresh one.
  return pool.on('error', () => {});
}

function bundledTask(task: string): string {
  return createRequire(import.meta.url).resolve(`#workers/${task}`);
}

function closing(): Failure {
  return new Failure('cancelled', 'The runtime is closing. Make the call again on a new one.', { status: 'cancelled' });
}
