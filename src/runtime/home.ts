import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function expandTilde(path: string): string {
  return path === '~' || path.startsWith('~/') ? join(homedir(), path.slice(1)) : path;
}

export function resolveHome(home?: string): string {
  return resolve(expandTilde(home || process.env.TOOLWARDEN_HOME || '~/.toolwarden'));
}
