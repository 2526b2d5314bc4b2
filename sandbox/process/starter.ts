import { Failure, messageOf } from '../../src/contract/failure.ts';
import type { Containment } from '../../src/contract/policy.ts';
import { adviceFor } from './enclosures/advice.ts';
import { bubblewrap } from './enclosures/bubblewrap.ts';
import type { Enclosure, Order, PathPlan } from './enclosures/enclosure.ts';
import { unfenced } from './enclosures/process-group.ts';
import { seatbelt } from './enclosures/seatbelt.ts';
import type { HostPrograms } from './host-programs.ts';
import { realOf } from './protection/raw-path.ts';
import { Pipes } from './running/pipes.ts';
import { ProcessTree } from './running/process-tree.ts';
import { Spares } from './running/spares.ts';
import { atMost, unlessAborted } from './running/waiting.ts';

interface Job {
  line: string;
  cwd: string;
  signal: AbortSignal;
}

const probeMs = 30_000;

/** Turns an order into running processes, in the enclosure that `probe` has settled on. */
export class Starter {
  readonly #programs: HostPrograms;
  readonly #pipes: Pipes;
  readonly #spares = new Spares();
  #enclosure: Enclosure = unfenced();

  constructor(programs: HostPrograms, scratchFolder: string) {
    this.#programs = programs;
    this.#pipes = new Pipes(scratchFolder, programs);
  }

  /** Runs a command as any other will be run, but with nothing of the workspace: an agent must not sway the answer. */
  async probe(plan: PathPlan): Promise<{ kind: Containment; advice?: string }> {
    this.#enclosure = process.platform === 'darwin' ? seatbelt() : bubblewrap(this.#programs);
    try {
      const trial = { ...plan, writable: [], frozen: [realOf('/usr/bin') ?? '/usr'] };
      const tree = await this.#putUp({ session: '', env: {}, plan: trial });
      await this.#run(tree, { line: ':', cwd: '/', signal: AbortSignal.timeout(probeMs) });
      await atMost(probeMs, tree.gone);
      await tree.kill();
      return { kind: 'sandbox' };
    } catch (error) {
      this.#enclosure.close();
      this.#enclosure = unfenced();
      return { kind: 'none', advice: adviceFor(messageOf(error)) };
    }
  }

  async start(order: Order, job: Job): Promise<ProcessTree> {
    // All else in an order is the same throughout a session.
    const plan = [...order.plan.frozen, '', ...order.plan.hidden].join('\0');
    const tree = (await this.#spares.take(order.session, plan)) ?? (await this.#putUp(order));
    const running = this.#run(tree, job);
    await Promise.allSettled([running, this.#enclosure.slowToPutUp && this.#putUpSpare(order, plan)]);
    await running;
    return tree;
  }

  async close(): Promise<void> {
    await this.#spares.close();
    this.#enclosure.close();
  }

  async #putUp(order: Order): Promise<ProcessTree> {
    const launch = await this.#enclosure.prepare(order, realOf(this.#programs.find('bash')) ?? 'bash');
    const pipes = await this.#pipes.openPair().catch((error) => {
      launch.release();
      throw error;
    });
    return new ProcessTree(launch, pipes);
  }

  /** The call waits for it. Afterwards the host may remove a path, and bubblewrap would make it again to mount on it. */
  async #putUpSpare(order: Order, plan: string): Promise<void> {
    const tree = await this.#putUp(order).catch(() => undefined);
    if (!tree) return;
    await atMost(1000, tree.ready);
    this.#spares.keep(order.session, plan, tree);
  }

  async #run(tree: ProcessTree, { line, cwd, signal }: Job): Promise<void> {
    const started = signal.aborted ? Promise.resolve(false) : tree.run(line, cwd);
    await unlessAborted(signal, started).catch(() => tree.kill());
    if (await started) return;
    await tree.gone;
    throw new Failure('sandbox_failed', tree.stderr.take(true).trim() || 'it ended before it was ready');
  }
}
