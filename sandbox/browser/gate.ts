import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { CallScope } from '../../src/contract/capabilities.ts';
import { codeOf, Failure, messageOf } from '../../src/contract/failure.ts';
import { isWebUrl, showTarget, type Target, targetOf } from '../../src/contract/hosts.ts';
import { sectionClearance } from '../../src/policy/network.ts';
import type { Network } from '../network/open-network.ts';
import { destinationOf, type Sponsor } from '../network/router.ts';

const mostTroubles = 50;

export interface Trouble {
  code: string;
  message: string;
  /** It kept a tab from going to a URL, as opposed to a page from loading something. */
  isNavigation: boolean;
}

/** One visit's way out: a loopback port that leads to the guard's proxy, with a pass for the browser's lists. */
export async function openGate(network: Network, resourceDomains: readonly string[], latest: () => CallScope) {
  const navigation = sectionClearance('browser', network.policy);
  const troubles = new Map<string, Trouble>();
  // A page outlasts the call that opened it. Its connections go on the record of the session's latest call.
  const scope: Sponsor = {
    get tool() {
      return latest().tool;
    },
    ruleAgainst: (target) => latest().ruleAgainst(target),
    noteConnection: (connection) => latest().noteConnection(connection),
  };

  function note(target: Target, { code = '', message }: { code?: string; message: string }, isNavigation = false) {
    const cause = /^[a-z_]+$/.test(code)
      ? { code, message }
      : { code: 'connection_failed', message: `The connection to ${target.host} failed: ${message}. Try later.` };
    if (isNavigation || troubles.size < mostTroubles) troubles.set(showTarget(target), { ...cause, isNavigation });
  }

  const proxy = await network.proxy();
  const { username, password, revoke } = proxy.admit({
    scope,
    clearance: { ...navigation, extra: resourceDomains },
    onFailure: note,
  });
  const server = createServer((socket) => proxy.accept(socket.unref())).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    proxy: { port: (server.address() as AddressInfo).port, username, password },
    async mayNavigate(written: string): Promise<boolean> {
      if (!isWebUrl(written)) return false;
      const url = new URL(written);
      try {
        await network.router(destinationOf(url), navigation, scope);
        return true;
      } catch (error) {
        note(targetOf(url), { code: codeOf(error), message: messageOf(error) }, true);
        return false;
      }
    },
    /** What was refused or could not be reached since it was last asked, by host and port. */
    takeTroubles(): Map<string, Trouble> {
      const taken = new Map(troubles);
      troubles.clear();
      return taken;
    },
    close(): void {
      revoke();
      server.close();
    },
  };
}

export type Gate = Awaited<ReturnType<typeof openGate>>;

export const failureOf = ({ code, message }: Trouble) =>
  new Failure(code, message, code === 'host_refused' ? { status: 'denied' } : {});

export function describeTroubles(troubles: Map<string, Trouble>): string[] {
  const stopped = [...troubles.values()].filter(({ isNavigation }) => isNavigation).slice(0, 3);
  const blocked = [...troubles].filter(([, { code, isNavigation }]) => code === 'host_refused' && !isNavigation);
  const hosts = blocked.slice(0, 8).map(([host]) => host.replace(/:(?:80|443)$/, ''));
  const more = blocked.length > hosts.length ? ` and ${blocked.length - hosts.length} more` : '';
  return [
    ...stopped.map(({ message }) => `A navigation was blocked: ${message}`),
    ...(hosts.length > 0 ? [`Blocked requests to ${hosts.join(', ')}${more}. See [browser] resource_domains.`] : []),
  ];
}
