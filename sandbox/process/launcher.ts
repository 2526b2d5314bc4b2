import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../../src/contract/failure.ts';
import type { Containment } from '../../src/contract/policy.ts';
import type { Fence } from '../../src/policy/fence.ts';
import { adviceFor } from './enclosures/advice.ts';
import { bubblewrap } from './enclosures/bubblewrap.ts';
import type { Enclosure, Order, PathPlan } from './enclosures/enclosure.ts';
import { unfenced } from './enclosures/process-group.ts';
import { seatbelt } from './enclosures/seatbelt.ts';
import { explainer, noNetwork } from './explanations.ts';
import { type HostPrograms, hostPrograms } from './host-programs.ts';
import type { ShellOptions } from './open-shells.ts';
import { repositoryOf } from './protection/git-files.ts';
import { Guard } from './protection/guard.ts';
import { hostSockets } from './protection/host-sockets.ts';
import { territoryOf } from './protection/marks.ts';
import { realOf } from './protection/raw-path.ts';
import { Command } from './running/command.ts';
import { Pipes } from './running/pipes.ts';
import { ProcessTree } from './running/process-tree.ts';
import { atMost, unlessAborted } from './running/waiting.ts';
import { allowedEnvironment } from './view/environment.ts';
import { gitIdentity } from './view/git-identity.ts';
import { viewOfHost } from './view/host-view.ts';
import { type PrivateFolders, Scratch } from './view/scratch.ts';

export interface Request {
  session: string;
  line: string;
  cwd: string;
  wantsHosts: boolean;
  signal: AbortSignal;
}

/** Linux takes 128 KiB in one argument. */
const longestArgument = 100_000;

/** Starts commands in the best enclosure that this machine has. */
export class Launcher {
  readonly containment: Promise<{ kind: Containment; advice?: string }>;
  readonly #fence: Fence;
  readonly #programs: HostPrograms;
  readonly #guard: Guard;
  readonly #scratch: Scratch;
  readonly #pipes: Pipes;
  readonly #env: Record<string, string>;
  readonly #basePlan: Omit<PathPlan, 'private' | 'frozen'>;
  readonly #homeFiles: Promise<Record<string, string>>;
  readonly #folders = new Map<string, PrivateFolders>();
  #enclosure: Enclosure = unfenced();

  constructor({ fence, home, config }: ShellOptions) {
    const territory = territoryOf(fence, repositoryOf(fence.bounds.workspace));
    this.#fence = fence;
    this.#programs = hostPrograms(process.env.PATH ?? '', territory.roots);
    this.#guard = new Guard(territory, this.#programs);
    this.#scratch = new Scratch(home, this.#programs);
    this.#pipes = new Pipes(this.#scratch.folder, this.#programs);
    this.#homeFiles = gitIdentity(fence, this.#programs, process.env);
    const { path, readable, links, hidden } = viewOfHost(territory, this.#programs.folders, process.env);
    this.#env = { ...allowedEnvironment(process.env, config.env), PATH: path };
    this.#basePlan = { readable, links, hidden, writable: territory.roots, userHome: fence.bounds.userHome };
    this.containment = config.sandbox === 'external' ? Promise.resolve({ kind: 'external' }) : this.#probe();
  }

  /** Resolves once the command runs. It fails, with nothing run, if its enclosure cannot be put up. */
  async launch({ session, line, cwd, wantsHosts, signal }: Request): Promise<Command> {
    const [{ kind }, homeFiles] = await Promise.all([this.containment, this.#homeFiles]);
    const folders = this.#folders.get(session) ?? this.#scratch.privateFolders(homeFiles);
    this.#folders.set(session, folders);

    const beginning = this.#guard.begin();
    try {
      const vigil = await unlessAborted(signal, beginning);
      const { frozen, hidden, sockets } = vigil.survey;
      const allHidden = [...this.#basePlan.hidden, ...hidden, ...hostSockets(sockets)];
      const plan = { ...this.#basePlan, private: folders, frozen, hidden: allHidden };
      const explain = kind === 'sandbox' ? explainer(plan, cwd, this.#fence) : () => [];
      const tree = await this.#start({ session, ...this.#shellFor(line, folders), cwd, env: this.#env, plan }, signal);
      return new Command({ line, tree, vigil, explain, notes: wantsHosts && kind === 'sandbox' ? [noNetwork] : [] });
    } catch (error) {
      beginning.then(
        (vigil) => vigil.end(),
        () => {},
      );
      signal.throwIfAborted();
      const advice = 'Nothing was run. Try again; if it fails again, ask the user to run `toolwarden doctor`.';
      throw new Failure('sandbox_failed', `The command could not be started: ${messageOf(error)}. ${advice}`, {
        cause: error,
      });
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.containment, this.#homeFiles]);
    this.#guard.close();
    this.#enclosure.close();
    await this.#scratch.close();
  }

  #shellFor(line: string, { temp }: PrivateFolders): Pick<Order, 'bash' | 'argv'> {
    const bash = realOf(this.#programs.find('bash')) ?? 'bash';
    if (Buffer.byteLength(line) <= longestArgument) return { bash, argv: [bash, '-c', '--', line, 'bash'] };
    const name = `.command-${randomUUID()}`;
    writeFileSync(join(temp, name), line, { flag: 'wx' });
    return { bash, argv: [bash, '-c', `eval "$(cat "$TMPDIR/${name}"; rm "$TMPDIR/${name}")"`, 'bash'] };
  }

  async #start(order: Order, signal: AbortSignal): Promise<ProcessTree> {
    const launch = await this.#enclosure.prepare(order);
    const pipes = await this.#pipes.openPair().catch((error) => {
      launch.release();
      throw error;
    });
    const tree = new ProcessTree(launch, pipes);
    await unlessAborted(signal, tree.started).catch(() => tree.kill());
    if (await tree.started) return tree;
    throw new Failure('sandbox_failed', tree.stderr.take(true).trim() || 'it ended before it was ready');
  }

  /** Runs a command as any other will be run, with nothing of the workspace in it: a command must not sway this. */
  async #probe(): Promise<{ kind: Containment; advice?: string }> {
    this.#enclosure = process.platform === 'darwin' ? seatbelt() : bubblewrap(this.#programs);
    try {
      const folders = this.#scratch.privateFolders({});
      const plan = { ...this.#basePlan, private: folders, writable: [], frozen: [realOf('/usr/bin') ?? '/usr'] };
      const order = { session: '', ...this.#shellFor(':', folders), cwd: '/', env: {}, plan };
      const tree = await this.#start(order, AbortSignal.timeout(30_000));
      await atMost(30_000, tree.gone);
      if (tree.exitCode === 0) return { kind: 'sandbox' };
      await tree.kill();
      throw new Failure('sandbox_failed', tree.stderr.take(true).trim() || 'a trial command failed');
    } catch (error) {
      this.#enclosure.close();
      this.#enclosure = unfenced();
      return { kind: 'none', advice: adviceFor(messageOf(error)) };
    }
  }
}
