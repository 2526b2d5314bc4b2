import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { Failure } from '../../../src/contract/failure.ts';
import type { HostPrograms } from '../host-programs.ts';

interface Network {
  /** Handles on a user namespace and on the network namespace that it owns. They alone keep the two alive. */
  handles: Promise<[user: number, net: number]>;
  commands: number;
}

/** A network in which nothing runs holds nothing, so dropping one costs only the time to make another. */
const mostIdle = 16;

/**
 * One network per session, with a loopback interface and nothing else. A way out belongs here: a relay that is started
 * in the namespace and passes connections to a proxy's unix socket.
 */
export class SessionNetworks {
  readonly #programs: HostPrograms;
  readonly #networks = new Map<string, Network>();

  constructor(programs: HostPrograms) {
    this.#programs = programs;
  }

  /** `prefix` runs the program that follows it in the session's network. */
  async join(session: string): Promise<{ prefix: string[]; leave(): void }> {
    const nsenter = this.#programs.find('nsenter');
    const network = this.#networks.get(session) ?? { handles: this.#create(), commands: 0 };
    this.#networks.delete(session);
    this.#networks.set(session, network);
    network.commands += 1;
    const [user, net] = await network.handles.catch((error) => {
      if (this.#networks.get(session) === network) this.#networks.delete(session);
      throw error;
    });
    // By name, since a command would inherit a descriptor.
    const ours = `/proc/${process.pid}/fd`;
    return {
      prefix: [nsenter, '--preserve-credentials', `--user=${ours}/${user}`, `--net=${ours}/${net}`],
      leave: () => {
        network.commands -= 1;
        const idle = [...this.#networks].filter(([, { commands }]) => commands === 0);
        for (const [name] of idle.slice(0, -mostIdle)) this.#drop(name);
      },
    };
  }

  close(): void {
    for (const session of [...this.#networks.keys()]) this.#drop(session);
  }

  #drop(session: string): void {
    const close = (handles: number[]) => handles.map((handle) => closeSync(handle));
    this.#networks.get(session)?.handles.then(close, () => {});
    this.#networks.delete(session);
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
