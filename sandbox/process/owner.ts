import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { codeOf } from '../../src/contract/failure.ts';

/** A file name that says which process it belongs to, since many processes share one home. */
export const ownedName = () => `${process.pid}@${hostname()}-${randomBytes(4).toString('hex')}`;

export function isAbandoned(name: string): boolean {
  const [, pid, host] = /^(\d+)@(.*)-\w{8}$/.exec(name) ?? [];
  if (Number(pid) === process.pid || host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
