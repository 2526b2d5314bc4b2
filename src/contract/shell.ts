/** What a command has done since it was last looked at. */
export interface CommandReport {
  /** Absent while the command runs, and if it was stopped. A command that a signal ended gives 128 plus its number. */
  exitCode?: number;
  /** Long output keeps its head and its tail, with a line between them that says how much is missing. */
  stdout: string;
  stderr: string;
  /** Sentences for the model: what a fence stopped, and what was moved aside. */
  notes: string[];
  /** Protected files that the command created, and the harmless names that they have now. */
  movedAside: { from: string; to: string }[];
}

export interface FinishedCommand extends CommandReport {
  exitCode: number;
  /** Present if the command left something running, which is now one of the session's background processes. */
  processId?: string;
}

export interface ProcessSummary {
  processId: string;
  command: string;
  /** `running` lasts until the command and all that it started have ended. */
  state: 'running' | 'exited' | 'stopped';
  exitCode?: number;
}

export type ProcessReport = ProcessSummary & CommandReport;

/**
 * Handed to a tool that declares `shell.run`. It runs declared commands only, each in the folder declared with it.
 * `cwd`, as it was declared, picks between two declarations of one command.
 */
export interface Shell {
  /** Resolves whatever the exit code. If the call is aborted, it kills all that the command started, and throws. */
  run(command: string, options?: { cwd?: string }): Promise<FinishedCommand>;
  /** Resolves once the command has started. It runs until it ends, is stopped, or the runtime closes. */
  start(command: string, options?: { cwd?: string }): Promise<ProcessSummary>;
}

/** Handed to a tool that declares `shell.processes`. It reaches the session's own background processes only. */
export interface Processes {
  /** Oldest first. */
  list(): Promise<ProcessSummary[]>;
  /** What is new since the last read. With nothing new, it waits up to `wait` seconds for output or for the end. */
  read(processId: string, options?: { wait?: number }): Promise<ProcessReport>;
  /** Ends the command and all that it started, and gives the output that was not read yet. */
  stop(processId: string): Promise<ProcessReport>;
}

/** A report as a model reads it: stdout, then stderr under a heading, then the notes. */
export function describeOutput({ stdout, stderr, notes }: CommandReport): string {
  const parts = [stdout, stderr && `[stderr]\n${stderr}`, ...notes.map((note) => `[note] ${note}`)];
  return parts
    .filter((part) => part !== '')
    .map((part) => part.replace(/\n$/, ''))
    .join('\n');
}
