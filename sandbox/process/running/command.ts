import { messageOf } from '../../../src/contract/failure.ts';
import type { CommandReport, ProcessSummary } from '../../../src/contract/shell.ts';
import { atMost } from '../../waiting.ts';
import type { Vigil } from '../protection/guard.ts';
import type { Egress } from './egress.ts';
import type { ProcessTree } from './process-tree.ts';

export interface CommandParts {
  line: string;
  tree: ProcessTree;
  vigil: Vigil;
  /** Absent where there is no sandbox. */
  egress?: Egress;
  notes: string[];
  /** What the sandbox has to do with this output. */
  explain(report: CommandReport): string[];
}

/** A started command: its processes, the sweep that follows them, and what has not been reported yet. */
export class Command {
  readonly line: string;
  readonly tree: ProcessTree;
  /** Nothing of it is left, and what it created has been made harmless. */
  readonly ended: Promise<void>;
  state: ProcessSummary['state'] = 'running';
  readonly #parts: CommandParts;
  readonly #movedAside: CommandReport['movedAside'] = [];
  readonly #told = new Set<string>();
  readonly #waiters = new Set<() => void>();
  #stopped = false;

  constructor(parts: CommandParts) {
    this.#parts = parts;
    this.line = parts.line;
    this.tree = parts.tree;
    this.tree.onOutput = () => this.#wake();
    if (parts.egress) parts.egress.onNote = () => this.#wake();
    this.ended = this.tree.gone.then(async () => {
      parts.egress?.revoke();
      await this.sweep();
      parts.vigil.end();
      this.state = this.#stopped ? 'stopped' : 'exited';
      this.#wake();
    });
  }

  get exitCode(): number | undefined {
    return this.state === 'exited' ? this.tree.exitCode : undefined;
  }

  async sweep(): Promise<void> {
    try {
      const { notes, movedAside } = await this.#parts.vigil.sweep();
      this.#parts.notes.push(...notes);
      for (const move of movedAside) this.#movedAside.push(move);
    } catch (error) {
      this.#parts.notes.push(`The check for new protected files failed (${messageOf(error)}). Tell the user.`);
    }
  }

  async stop(): Promise<void> {
    if (this.state === 'running') this.#stopped = true;
    await this.tree.kill();
    await this.ended;
  }

  /** Resolves once there is something to report. */
  async news(ms: number, signal: AbortSignal): Promise<void> {
    if (this.state !== 'running' || !this.tree.stdout.isEmpty || !this.tree.stderr.isEmpty) return;
    if (this.#parts.egress?.notes.length) return;
    let wake = () => {};
    const woken = new Promise<void>((resolve) => {
      wake = () => resolve();
    });
    this.#waiters.add(wake);
    signal.addEventListener('abort', wake);
    if (!signal.aborted) await atMost(ms, woken);
    signal.removeEventListener('abort', wake);
    this.#waiters.delete(wake);
    // Output is often a command's last act, and one answer is better than two.
    if (!signal.aborted && ms > 0) await atMost(50, this.ended);
  }

  /** What is new since the last call. */
  take(exitCode = this.exitCode): CommandReport {
    const last = this.state !== 'running';
    const { egress, notes } = this.#parts;
    const masked = (output: string) => egress?.mask(output) ?? output;
    const report = {
      ...(exitCode !== undefined && { exitCode }),
      stdout: masked(this.tree.stdout.take(last)),
      stderr: masked(this.tree.stderr.take(last)),
      notes: [...(egress?.notes.splice(0) ?? []), ...notes.splice(0)],
      movedAside: this.#movedAside.splice(0),
    };
    const explanations = this.#parts.explain(report).filter((note) => !this.#told.has(note));
    for (const note of explanations) this.#told.add(note);
    return { ...report, notes: [...explanations, ...report.notes] };
  }

  #wake(): void {
    for (const wake of this.#waiters) wake();
  }
}
