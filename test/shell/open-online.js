import { internet } from '../support/web.js';
import { openShell } from './open-shell.js';

/** A shell whose whole internet is `hosts`, with these settings in `[shell]`. */
export const openOnline = (hosts, shell = { allowed_domains: ['listed.example.com'] }, options = {}) =>
  openShell({ network: internet(hosts), config: { shell }, ...options });

/** Prints the status with which the proxy answers a request for `url`. */
export const statusOf = (url, options = '') =>
  `curl -s -o /dev/null -w '%{${url.startsWith('https') ? 'http_connect' : 'http_code'}} ' ${options} ${url}`;
