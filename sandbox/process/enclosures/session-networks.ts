import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { Failure } from '../../../src/contract/failure.ts';
import type { HostPrograms } from '../host-programs.ts';
import { probeSession } from './enclosure.ts';
import { type Accept, type Listener, listenWithin } from './proxy-listener.ts';

interface Network {
  /** Handles on a user namespace and on the network namespace that it owns. They keep the two alive. */
  handles: Promise<[user: number, net: number]>;
  listener?: Promise<Listener>;
  commands: number;
}

/** A network in which nothing runs holds nothing, so dropping one costs only the time to make another. */
const mostIdle = 16;

/** One network per session, with a loopback interface and nothing else. The proxy's port on it is the only way out. */
export class SessionNetworks {
  readonly #programs: HostPrograms;
  readonly #accept: Accept;
  readonly #networks = new Map<string, Network>();

  constructor(programs: HostPrograms, accept: Accept) {
    this.#programs = programs;
    this.#accept = accept;
  }

  /** `prefix` runs the program that follows it in the session's network. */
  async join(session: string): Promise<{ prefix: string[]; leave(): void }> {
    // The probe ran nothing in its network, so the first session takes it over, with a listener that is well under way.
    const network = this.#networks.get(session) ??
      this.#networks.get(probeSession) ?? { handles: this.#create(), commands: 0 };
    this.#networks.delete(probeSession);
    this.#networks.delete(session);
    this.#networks.set(session, network);
    network.commands += 1;
    const handles = await network.handles.catch((error) => {
      if (this.#networks.get(session) === network) this.#networks.delete(session);
      throw error;
    });
    this.#listenerOf(network).catch(() => {});
    return {
      prefix: this.#prefixOf(handles),
      leave: () => {
        network.commands -= 1;
        const idle = [...this.#networks].filter(([, { commands }]) => commands === 0);
        for (const [name] of idle.slice(0, -mostIdle)) this.#drop(name);
      },
    };
  }

  /** For a session that has joined. */
  async proxyPort(session: string): Promise<number> {
    const network = this.#networks.get(session);
    if (!network) throw new Failure('sandbox_failed', "the session's network is closed");
    return (await this.#listenerOf(network)).port;
  }

  close(): void {
    for (const session of [...this.#networks.keys()]) this.#drop(session);
  }

  #prefixOf([user, net]: [number, number]): string[] {
    // By name, since a command would inherit a descriptor.
    const ours = `/proc/${process.pid}/fd`;
    return [this.#programs.find('nsenter'), '--preserve-credentials', `--user=${ours}/${user}`, `--net=${ours}/${net}`];
  }

  #listenerOf(network: Network): Promise<Listener> {
    network.listener ??= network.handles
      .then((handles) => listenWithin(this.#prefixOf(handles), this.#accept))
      .catch((error) => {
        network.listener = undefined;
        throw error;
      });
    return network.listener;
  }

  async #drop(session: string): Promise<void> {
    const network = this.#networks.get(session);
    this.#networks.delete(session);
    // The listener's maker may still need the handles.
    (await network?.listener?.catch(() => undefined))?.close();
    for (const handle of (await network?.handles.catch(() => [])) ?? []) closeSync(handle);
  }

  #create(): Promise<[number, number]> {
    const args = ['--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'];
    const maker = spawn(this.#programs.find('bwrap'), [...args, '/bin/sh', '-c', 'echo $$; read _'], {
      env: {},
      cwd: '/',
    });
    return new Promise((resolve, reject) => {
      let complaint = '';
      maker.stderr.on('data', (chunk) => {
        complaint += chunk;
      });
      maker.stdout.once('data', (pid) => {
        const open = (kind: string) => openSync(`/proc/${Number(pid)}/ns/${kind}`, 'r');
        try {
          resolve([open('user'), open('net')]);
        } catch (error) {
          reject(error);
        }
        maker.stdin.destroy();
      });
      maker.on('error', reject);
      maker.on('close', () => reject(new Failure('sandbox_failed', complaint.trim() || 'bwrap ended at once')));
    });
  }
}
