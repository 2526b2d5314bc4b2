import type { CallScope } from '../../../src/contract/capabilities.ts';
import { redacted } from '../../../src/contract/credentials.ts';
import { showTarget, type Target } from '../../../src/contract/hosts.ts';
import type { NetworkPolicy } from '../../../src/contract/policy.ts';
import { type Clearance, refuseHost } from '../../../src/policy/host-fence.ts';
import { shellClearance } from '../../../src/policy/network.ts';
import type { LocalProxy, Pass } from '../../network/proxy.ts';

const mostNotes = 10;

/** One command's way out: a pass of its own, and what the model should hear of the connections that were not made. */
export class Egress {
  /** Those that have not been reported yet. */
  readonly notes: string[] = [];
  onNote = () => {};
  readonly #pass: Pass;
  readonly #clearance: Clearance;

  constructor(proxy: LocalProxy, scope: CallScope, policy: NetworkPolicy) {
    this.#clearance = shellClearance(scope.effects, policy);
    this.#pass = proxy.admit({
      scope,
      clearance: this.#clearance,
      onFailure: (target, { code, message }) =>
        this.#note(
          code === 'host_refused'
            ? this.#refusal(target, message)
            : `${showTarget(target)} was not reached: ${message}`,
        ),
    });
  }

  proxyUrl(port: number): string {
    return `http://${this.#pass.username}:${this.#pass.password}@127.0.0.1:${port}`;
  }

  mask(output: string): string {
    return output.replaceAll(this.#pass.password, redacted);
  }

  revoke(): void {
    this.#pass.revoke();
  }

  #refusal(target: Target, reason: string): string {
    const { host } = target;
    const askingHelps =
      refuseHost(target, this.#clearance) && !refuseHost(target, { ...this.#clearance, extra: [host] });
    return askingHelps
      ? `The sandbox refused a connection to ${host}, which is not in [shell] allowed_domains. To ask for it, run the command again with network: ["${host}"].`
      : `The sandbox refused a connection: ${reason}`;
  }

  #note(note: string): void {
    if (this.notes.includes(note) || this.notes.length > mostNotes) return;
    this.notes.push(this.notes.length < mostNotes ? note : 'More connections were refused, or failed.');
    this.onNote();
  }
}
