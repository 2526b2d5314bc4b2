import { domainToASCII } from 'node:url';

/** One spelling for each host: ASCII, in lower case, without a port or a final dot. */
export function plainHost(host: string): string {
  const name = host.trim().replace(/^([^:]*):\d+$/, '$1');
  return (domainToASCII(name) || name.toLowerCase()).replace(/\.$/, '');
}

/** A name covers itself and its subdomains. */
export function coversHost(pattern: string, host: string): boolean {
  return pattern === '*' || `.${plainHost(host)}`.endsWith(`.${plainHost(pattern.replace(/^\*\./, ''))}`);
}

/** Not an address, a wildcard or a name that only a local network knows. */
export function isPublicName(host: string): boolean {
  return /^(?:[\w-]+\.)+[a-z][a-z\d-]*$/.test(host) && !/\.(?:localhost|local|internal|lan|home\.arpa)$/.test(host);
}
