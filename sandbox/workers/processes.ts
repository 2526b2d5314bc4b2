import { spawn } from 'node:child_process';
import { createActor } from 'xstate';
import { workerMachine } from '../../machines/worker.ts';
import type { Crew } from './pool.ts';
import type { HostReply, HostRequest } from './process-host.ts';
import type { TaskReply } from './task.ts';

export interface ProcessOptions {
  /** The file that `process-host.ts` is bundled into. */
  host(): string;
  memoryMb: number;
  idleMs: number;
}

/** Waiting to end an idle process must not keep ours alive. */
const clock = { setTimeout: (then: () => void, ms: number) => setTimeout(then, ms).unref(), clearTimeout };

/** A process has one task at a time, so a fatal error or a spent memory limit has one call to blame, and fails no other. */
export function openProcesses(options: ProcessOptions): Crew {
  const live = new Set<WorkerProcess>();
  return {
    execute(file, input, signal) {
      let worker = [...live].find(({ state }) => state() === 'idle');
      if (!worker) {
        const fresh = startProcess(options);
        fresh.gone.then(() => live.delete(fresh));
        live.add(fresh);
        worker = fresh;
      }
      return worker.run({ file, input }, signal);
    },
    async dismiss() {
      for (const { tell } of live) tell({ type: 'close' });
      await Promise.all([...live].map(({ gone }) => gone));
    },
  };
}

type WorkerProcess = ReturnType<typeof startProcess>;

function startProcess({ host, memoryMb, idleMs }: ProcessOptions) {
  // The process watches its resident memory itself. The kernel's limit stops what grows too fast for that, and is
  // higher because it also counts untouched pages, such as stacks and the 512 MB that Node 24 keeps for each
  // thread's code.
  const limits = `ulimit -c 0; ulimit -d ${(memoryMb + 1792) * 1024}; exec "$@"`;
  // isolated-vm needs Node to start without its snapshot.
  const child = spawn(
    '/bin/sh',
    ['-c', limits, 'sh', process.execPath, '--no-node-snapshot', host(), String(memoryMb)],
    {
      cwd: '/',
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    },
  );
  const hold = () => [child.ref(), child.channel?.ref()];
  const release = () => [child.unref(), child.channel?.unref()];
  const kill = () => [child.ref(), child.kill('SIGKILL')];
  const life = createActor(workerMachine, { input: { idleMs, hold, release, kill }, clock }).start();
  const tell: typeof life.send = (event) => life.getSnapshot().status === 'active' && life.send(event);

  let waiting: { resolve(reply: TaskReply<unknown>): void; reject(error: Error): void } | undefined;
  child.on('message', ({ reply, spent }: HostReply) => {
    tell({ type: 'reply', spent });
    waiting?.resolve(reply);
  });
  const gone = new Promise<Error>((resolve) => {
    child.on('error', resolve);
    child.on('close', (code, signal) => resolve(new Error(`its process ended with ${signal ?? `code ${code}`}`)));
  }).then((error) => {
    tell({ type: 'exit' });
    waiting?.reject(error);
  });

  function run(request: HostRequest, signal: AbortSignal): Promise<TaskReply<unknown>> {
    const abort = () => tell({ type: 'abort' });
    signal.addEventListener('abort', abort);
    tell({ type: 'task' });
    return new Promise<TaskReply<unknown>>((resolve, reject) => {
      waiting = { resolve, reject };
      child.send(request);
    }).finally(() => signal.removeEventListener('abort', abort));
  }
  return { state: () => life.getSnapshot().value, tell, gone, run };
}
