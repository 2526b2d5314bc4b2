import { Failure } from '../../src/contract/failure.ts';
import type { Environment } from '../../src/contract/family.ts';
import { isListed, type Target, targetOf } from '../../src/contract/hosts.ts';
import { inRange, isAddress, isLoopback, isRange } from '../../src/policy/address.ts';

export interface ProxySettings {
  enabled: boolean;
  http_proxy?: string;
  https_proxy?: string;
  all_proxy?: string;
  no_proxy: readonly string[];
  services: readonly string[];
  fake_ip_ranges: readonly string[];
}

/** The proxy that a tool's connection goes through, if any. The config, once enabled, replaces the environment. */
export function chooseUpstream(settings: ProxySettings, env: Environment) {
  const variable = (name: string) => env[name] || env[name.toUpperCase()] || undefined;
  const isConfigured = settings.enabled && Boolean(settings.http_proxy || settings.https_proxy || settings.all_proxy);
  const setting = (name: 'http_proxy' | 'https_proxy' | 'all_proxy') =>
    isConfigured ? settings[name] : variable(name);
  const exempt = [...settings.no_proxy, ...(isConfigured ? [] : (variable('no_proxy')?.split(/[\s,]+/) ?? []))];
  const services = settings.enabled ? settings.services : [];

  return (tool: string, target: Target, secure: boolean): URL | undefined => {
    const written = setting(secure ? 'https_proxy' : 'http_proxy') || setting('all_proxy');
    const serves = services.length === 0 || services.includes('tool.*') || services.includes(`tool.${tool}`);
    if (!written || !serves || isExempt(exempt, target)) return undefined;
    const upstream = readProxyUrl(written);
    // To go on without it would send the request by a way that the operator has ruled out.
    if (!upstream)
      throw new Failure('proxy_failed', 'A proxy variable is not an http, https or socks5 URL. Tell the user.');
    // On another machine, loopback would mean that machine.
    return isLoopback(target.host) && !isLoopback(targetOf(upstream).host) ? undefined : upstream;
  };
}

export function readProxyUrl(written: string): URL | undefined {
  const text = written.includes('://') ? written : `http://${written}`;
  return /^(?:https?|socks5h?):\/\/[^/]/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

function isExempt(entries: readonly string[], target: Target): boolean {
  const inRanges = isAddress(target.host) && entries.some((entry) => isRange(entry) && inRange(target.host, entry));
  return inRanges || isListed(entries, target);
}
