import type { ChildProcess } from 'node:child_process';
import { Failure } from '../../src/contract/failure.ts';

/**
 * Memory that a task shares with the main thread, which can therefore kill the task's child process even while the
 * worker is stuck. It holds that child's id, 0 for none, or `revoked`.
 */
export type Leash = Int32Array;
const revoked = -1;

export interface TaskRequest<Input> {
  input: Input;
  leash: Leash;
}

/** A thrown error loses its class and its code between threads, so a failure travels as a value. */
export type TaskReply<Output> = { output: Output } | { failure: { code: string; message: string } };

export interface TaskContext {
  /** Ties a child process to the call, so that it is killed with it. A task has one child at a time. */
  adopt(child: ChildProcess): void;
}

export const createLeash = (): Leash => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** Kills the task's child, and any that it starts later. */
export function revoke(leash: Leash): void {
  const child = Atomics.exchange(leash, 0, revoked);
  try {
    if (child > 0) process.kill(child, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}

/** Makes the default export of a file in `tasks/`. */
export function defineTask<Input, Output>(work: (input: Input, context: TaskContext) => Output | Promise<Output>) {
  return async ({ input, leash }: TaskRequest<Input>): Promise<TaskReply<Output>> => {
    function adopt(child: ChildProcess): void {
      const { pid } = child;
      if (pid === undefined) return;
      if (Atomics.compareExchange(leash, 0, 0, pid) === revoked) child.kill('SIGKILL');
      child.once('exit', () => Atomics.compareExchange(leash, 0, pid, 0));
    }
    try {
      return { output: await work(input, { adopt }) };
    } catch (error) {
      if (error instanceof Failure) return { failure: { code: error.code, message: error.message } };
      throw error;
    }
  };
}
