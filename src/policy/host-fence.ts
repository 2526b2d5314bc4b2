import { type HostLists, isListed, showTarget, type Target } from '../contract/hosts.ts';
import { inRange, reachOf } from './address.ts';

/** What one call may reach. */
export interface Clearance {
  /** The config section that `lists` come from. */
  section: string;
  lists: HostLists;
  /** An endpoint from the config, which may be private. */
  endpoint?: Target;
  /** Public hosts that were allowed for this call alone. */
  extra?: readonly string[];
  /** No list admits a private host. */
  publicOnly?: true;
}

const advice = 'Go on without it, or ask the user.';

/** Why a host may not be reached, judged by its name alone. No level, rule or answer lifts a refusal. */
export function refuseHost(target: Target, clearance: Clearance): string | undefined {
  const { section, lists, extra = [] } = clearance;
  if (isListed(lists.blocked_domains, target)) return `${target.host} is in [${section}] blocked_domains. ${advice}`;
  if (!mayHaveReach(target.host, target, clearance))
    return `${target.host} is a private host. ${admitting(target, clearance)}`;
  if (isNamed(target, clearance) || isListed([...lists.allowed_domains, ...extra], target)) return undefined;
  return `${target.host} is not in [${section}] allowed_domains. ${advice}`;
}

/** Why a host that passed by its name may not be reached at an address that it resolves to. */
export function refuseAddress(address: string, target: Target, clearance: Clearance): string | undefined {
  const { section, lists } = clearance;
  const resolves = `${target.host} resolves to ${address}`;
  if (isListed(lists.blocked_domains, { ...target, host: address })) {
    return `${resolves}, which is in [${section}] blocked_domains. ${advice}`;
  }
  if (mayHaveReach(address, target, clearance)) return undefined;
  const isFake = inRange(address, fakeRange)
    ? ` If a fake-IP proxy is in use, add "${fakeRange}" to [proxy] fake_ip_ranges.`
    : '';
  return `${resolves}, a private address. ${admitting(target, clearance)}${isFake}`;
}

/** Where proxies that answer DNS themselves take their addresses from. */
const fakeRange = '198.18.0.0/15';

function isNamed(target: Target, { lists, endpoint }: Clearance): boolean {
  const isEndpoint = endpoint?.host === target.host && endpoint.port === target.port;
  return isEndpoint || isListed(lists.allowed_private_hosts, target);
}

function mayHaveReach(host: string, target: Target, clearance: Clearance): boolean {
  const reach = reachOf(host);
  if (reach === 'public' || clearance.publicOnly) return reach === 'public';
  return isNamed(target, clearance) || (reach === 'private' && clearance.lists.allow_private_hosts === true);
}

const admitting = (target: Target, { section, publicOnly }: Clearance) =>
  publicOnly
    ? 'Give the user the URL to open themselves.'
    : `The user can admit it by adding "${showTarget(target)}" to [${section}] allowed_private_hosts.`;
