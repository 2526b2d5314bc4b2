import { Failure, messageOf } from '../../src/contract/failure.ts';
import type { Containment } from '../../src/contract/policy.ts';
import { atMost, unlessAborted } from '../waiting.ts';
import { adviceFor } from './enclosures/advice.ts';
import { bubblewrap } from './enclosures/bubblewrap.ts';
import { type Enclosure, type Order, type PathPlan, probeSession } from './enclosures/enclosure.ts';
import { unfenced } from './enclosures/process-group.ts';
import type { Accept } from './enclosures/proxy-listener.ts';
import { seatbelt } from './enclosures/seatbelt.ts';
import type { HostPrograms } from './host-programs.ts';
import { realOf } from './protection/raw-path.ts';
import type { Egress } from './running/egress.ts';
import { Pipes } from './running/pipes.ts';
import { type Launch, ProcessTree } from './running/process-tree.ts';
import { Spares } from './running/spares.ts';

interface Job {
  line: string;
  cwd: string;
  egress?: Egress;
  signal: AbortSignal;
}

const probeMs = 30_000;
const spareMs = 1000;

/** Turns an order into running processes, in the enclosure that `probe` has settled on. */
export class Starter {
  readonly #programs: HostPrograms;
  readonly #pipes: Pipes;
  /** Putting up a sandbox takes longer than many commands do, so a session's next is put up while its command runs. */
  readonly #spares = new Spares((tree) => tree.isIntact());
  /** Half of that time goes on starting its programs, so those of the one after are started too, and left waiting. */
  readonly #blanks = new Spares();
  #enclosure: Enclosure = unfenced();

  constructor(programs: HostPrograms, scratchFolder: string) {
    this.#programs = programs;
    this.#pipes = new Pipes(scratchFolder, programs);
  }

  /** Runs a command as any other will be run, but with nothing of the workspace: an agent must not sway the answer. */
  async probe(plan: PathPlan, accept: Accept): Promise<{ kind: Containment; advice?: string }> {
    this.#enclosure = process.platform === 'darwin' ? seatbelt(accept) : bubblewrap(this.#programs, accept);
    try {
      const trial = { ...plan, writable: [], frozen: [realOf('/usr/bin') ?? '/usr'] };
      const tree = await this.#putUp({ session: probeSession, env: {}, plan: trial });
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
    const spare = await this.#spares.take(order.session, plan);
    const tree = spare ?? (await this.#putUp(order));
    const proxyUrl = this.#proxyUrl(order, job, tree);
    const running = proxyUrl.then((url) => this.#run(tree, job, url));
    // A spare is ready to go, so it gets its command first.
    const putUpNext = () => (spare ? proxyUrl.then(() => this.#putUpFromBlank(order)) : this.#putUp(order));
    await Promise.allSettled([running, this.#enclosure.slowToPutUp && this.#keepSpare(order, plan, putUpNext())]);
    await running;
    return tree;
  }

  async close(): Promise<void> {
    await Promise.all([this.#spares.close(), this.#blanks.close()]);
    this.#enclosure.close();
  }

  #prepare(order: Order): Promise<Launch> {
    return this.#enclosure.prepare(order, realOf(this.#programs.find('bash')) ?? 'bash');
  }

  async #spawn(launch: Launch): Promise<ProcessTree> {
    const pipes = await this.#pipes.openPair().catch((error) => {
      launch.release();
      throw error;
    });
    return new ProcessTree(launch, pipes);
  }

  async #putUp(order: Order): Promise<ProcessTree> {
    const tree = await this.#spawn(await this.#prepare(order));
    tree.build();
    return tree;
  }

  /** Starts the next blank while this one is being built. */
  async #putUpFromBlank(order: Order): Promise<ProcessTree> {
    const launch = await this.#prepare(order);
    const { blueprint = '' } = launch;
    const blank = await this.#blanks.take(order.session, blueprint);
    if (blank) await atMost(spareMs, blank.build());
    const next = await this.#spawn(launch).catch(() => undefined);
    if (next) this.#blanks.keep(order.session, blueprint, next);
    return blank ?? this.#putUp(order);
  }

  /** The call waits for it. Afterwards the host may remove a path, and bubblewrap would make it again to mount on it. */
  async #keepSpare({ session }: Order, plan: string, puttingUp: Promise<ProcessTree>): Promise<void> {
    const tree = await puttingUp;
    await atMost(spareMs, tree.ready);
    this.#spares.keep(session, plan, tree);
  }

  /** Without its port, the tree is of no use. */
  async #proxyUrl({ session }: Order, { egress }: Job, tree: ProcessTree): Promise<string | undefined> {
    if (!egress || !this.#enclosure.proxyPort) return undefined;
    try {
      return egress.proxyUrl(await this.#enclosure.proxyPort(session));
    } catch (error) {
      await tree.kill();
      throw error;
    }
  }

  async #run(tree: ProcessTree, { line, cwd, signal }: Job, proxyUrl?: string): Promise<void> {
    const started = signal.aborted ? Promise.resolve(false) : tree.run(line, cwd, proxyUrl);
    await unlessAborted(signal, started).catch(() => tree.kill());
    if (await started) return;
    await tree.gone;
    throw new Failure('sandbox_failed', tree.stderr.take(true).trim() || 'it ended before it was ready');
  }
}
