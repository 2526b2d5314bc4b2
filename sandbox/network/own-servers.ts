import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { isLoopback, plainAddress } from '../../src/policy/address.ts';
import { isAbandoned, ownedName } from '../process/owner.ts';

const fileFor = (home: string, port: number) => join(home, 'servers', String(port));

/** Tells every process of the home that a server of ours listens on this port. Gives a way to take that back. */
export function announceServer(home: string, port: number): () => void {
  mkdirSync(join(home, 'servers'), { recursive: true, mode: 0o700 });
  writeFileSync(fileFor(home, port), ownedName());
  return () => rmSync(fileFor(home, port), { force: true });
}

export function isOwnServer(home: string, addresses: readonly string[], port: number): boolean {
  const file = fileFor(home, port);
  if (!existsSync(file) || isAbandoned(readFileSync(file, 'utf8'))) return false;
  const own = Object.values(networkInterfaces()).flatMap((entries = []) =>
    entries.map(({ address }) => plainAddress(address)),
  );
  return addresses.some((address) => isLoopback(address) || ['0.0.0.0', '::', ...own].includes(plainAddress(address)));
}
