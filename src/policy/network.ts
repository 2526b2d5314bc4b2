import type { Effect } from '../contract/effect.ts';
import { isListed, readTarget, type Target, targetOf } from '../contract/hosts.ts';
import type { Finding, NetworkPolicy } from '../contract/policy.ts';
import { type Clearance, refuseHost } from './host-fence.ts';

const noHosts = { allowed_domains: [], blocked_domains: [], allowed_private_hosts: [] };

/** The host that an effect is sure to go to. A fallback is judged only if it comes to be used. */
export function hostOf(effect: Effect): Target | undefined {
  if (effect.kind === 'shell.host') return readTarget(effect.host) ?? { host: effect.host };
  if (!('url' in effect && effect.url) || (effect.kind === 'net.request' && effect.fallback)) return undefined;
  return URL.canParse(effect.url) ? targetOf(new URL(effect.url)) : { host: effect.url };
}

export function sectionClearance(section: string, { lists }: NetworkPolicy): Clearance {
  return { section, lists: (Object.hasOwn(lists, section) && lists[section]) || noHosts };
}

export function clearanceFor(effect: Extract<Effect, { section: string }>, policy: NetworkPolicy): Clearance {
  const clearance = sectionClearance(effect.section, policy);
  // The person's own browser is beyond the guard, and holds their logins to whatever is private.
  if (effect.kind === 'desktop.open') return { ...clearance, publicOnly: true };
  return 'endpoint' in effect && effect.endpoint
    ? { ...clearance, endpoint: targetOf(new URL(effect.url)) }
    : clearance;
}

/** For a command, with the hosts that it names. */
export function shellClearance(effects: readonly Effect[], policy: NetworkPolicy): Clearance {
  const extra = effects.flatMap((effect) => (effect.kind === 'shell.host' ? effect.host : []));
  return { ...sectionClearance('shell', policy), extra };
}

export function byHostLists(effect: Effect, policy: NetworkPolicy): Finding[] {
  const target = hostOf(effect);
  if (!target) return [];
  const refusal = refuseHost(
    target,
    'section' in effect ? clearanceFor(effect, policy) : shellClearance([effect], policy),
  );
  if (refusal) return [{ verdict: 'deny', rule: 'fence', code: 'host_refused', reason: refusal }];

  const secrets = ('secrets' in effect && effect.secrets) || [];
  return secrets.flatMap((name) => {
    const hosts = Object.hasOwn(policy.secretHosts, name) ? policy.secretHosts[name] : undefined;
    if (hosts && isListed(hosts, target)) return [];
    const reason = hosts
      ? `The secret ${name} may not be sent to ${target.host}: see [secrets.${name}] hosts. Go on without it, or ask the user.`
      : `No secret is named ${name}. The config's [secrets] has: ${Object.keys(policy.secretHosts).join(', ') || 'none'}.`;
    return { verdict: 'deny', rule: 'fence', code: 'secret_refused', reason };
  });
}
