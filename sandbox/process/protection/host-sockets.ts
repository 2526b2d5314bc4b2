import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

/**
 * Those of these sockets on which a program outside the sandbox listens, such as git's file monitor or an editor. A
 * session's own sockets belong to its network, and are not in this table. A program may have bound a relative path, so
 * names are compared.
 */
export function hostSockets(sockets: readonly string[]): string[] {
  if (sockets.length === 0 || process.platform !== 'linux') return [];
  const rows = readFileSync('/proc/net/unix', 'utf8').split('\n');
  const names = new Set(rows.map((row) => basename(/^(?:\S+\s+){7}(.+)/.exec(row)?.[1] ?? '')));
  return sockets.filter((socket) => names.has(basename(socket)));
}
