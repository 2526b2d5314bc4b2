import { randomBytes } from 'node:crypto';
import { Failure } from '../../../src/contract/failure.ts';
import type { Processes, ProcessSummary } from '../../../src/contract/shell.ts';
import type { Command } from './command.ts';

export const mostRunning = 16;
const mostEnded = 32;

export const noRoom = `A session can have ${mostRunning} background processes. Stop one with workspace__stopProcess first.`;

/** One session's background processes. */
export class Background {
  readonly #commands = new Map<string, Command>();
  #starting = 0;

  get hasRoom(): boolean {
    const running = [...this.#commands.values()].filter(({ state }) => state === 'running');
    return running.length + this.#starting < mostRunning;
  }

  async start(launch: () => Promise<Command>): Promise<ProcessSummary> {
    if (!this.hasRoom) throw new Failure('too_many_processes', noRoom);
    this.#starting += 1;
    try {
      const command = await launch();
      return summaryOf(this.adopt(command), command);
    } finally {
      this.#starting -= 1;
    }
  }

  adopt(command: Command): string {
    const ended = [...this.#commands].filter(([, { state }]) => state !== 'running');
    for (const [id] of ended.slice(0, -mostEnded)) this.#commands.delete(id);
    // Not a count: a session can outlast the runtime, and an old id must not come to mean another process.
    const processId = `p${randomBytes(4).toString('hex')}`;
    this.#commands.set(processId, command);
    command.tree.hold(false);
    return processId;
  }

  capability(signal: AbortSignal): Processes {
    const report = async (processId: string, first: (command: Command) => Promise<void>) => {
      const command = this.#find(processId);
      await first(command);
      // Output that is taken for a caller who has left would be lost.
      signal.throwIfAborted();
      return { ...summaryOf(processId, command), ...command.take() };
    };
    return {
      list: async () => [...this.#commands].map(([processId, command]) => summaryOf(processId, command)),
      read: (processId, { wait = 0 } = {}) => report(processId, (command) => command.news(wait * 1000, signal)),
      stop: (processId) => report(processId, (command) => command.stop()),
    };
  }

  #find(processId: string): Command {
    const command = this.#commands.get(processId);
    if (command) return command;
    const advice = 'Processes end with the runtime that started them. workspace__listProcesses shows those there are.';
    throw new Failure('not_found', `This session has no process ${processId}. ${advice}`);
  }
}

function summaryOf(processId: string, { line, state, exitCode }: Command): ProcessSummary {
  return { processId, command: line, state, ...(exitCode !== undefined && { exitCode }) };
}
