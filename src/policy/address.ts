import ipaddr from 'ipaddr.js';

/** Link-local addresses are set apart, because that is where a cloud machine's credentials are served. */
export type Reach = 'public' | 'private' | 'link_local';

/** The ranges, by the library's names, that IANA marks as globally reachable. */
const globalRanges = new Set(['unicast', 'as112', 'as112v6', 'amt', 'orchid2', 'droneRemoteIdProtocolEntityTags']);
const globalAnycast = new Set(['192.0.0.9', '192.0.0.10', '2001:1::1', '2001:1::2', '2001:1::3']);

/** Where two clouds serve the same from other private ranges. */
const otherMetadata = new Set(['100.100.100.200', 'fd00:ec2::254']);

const privateName = /^[^.]*$|\.(?:localhost|local|localdomain|internal|lan|home\.arpa)$/;

export const isAddress = (host: string) => host.includes(':') || ipaddr.IPv4.isValidFourPartDecimal(host);

/** Takes an address, or a name in its one spelling. What a name resolves to is judged apart. */
export function reachOf(host: string): Reach {
  if (!isAddress(host)) return privateName.test(host) ? 'private' : 'public';
  if (!ipaddr.isValid(host)) return 'private';
  const address = ipaddr.parse(host);
  if (address.range() === 'linkLocal' || otherMetadata.has(address.toString())) return 'link_local';
  if (address instanceof ipaddr.IPv6) {
    const bytes = address.toByteArray();
    const wrapped = (at: number) => reachOf(bytes.slice(at, at + 4).join('.'));
    if (inRange(host, '64:ff9b::/96')) return wrapped(12);
    if (inRange(host, '2002::/16')) return wrapped(2);
    // All else that is outside the global space is private, even where it wraps a public address.
    if (!inRange(host, '2000::/3')) return wrapped(12) === 'link_local' ? 'link_local' : 'private';
  }
  return globalRanges.has(address.range()) || globalAnycast.has(address.toString()) ? 'public' : 'private';
}

export function inRange(host: string, range: string): boolean {
  const [address, [base, bits]] = [ipaddr.parse(host), ipaddr.parseCIDR(range)];
  return address.kind() === base.kind() && address.match(base, bits);
}

export const isRange = (text: string) => ipaddr.isValidCIDR(text);

export function isLoopback(host: string): boolean {
  return isAddress(host) ? ipaddr.process(host).range() === 'loopback' : /(?:^|\.)localhost$/.test(host);
}

/** An IPv4 address as itself, even where it is written within an IPv6 one. */
export const plainAddress = (address: string) => ipaddr.process(address).toString();
