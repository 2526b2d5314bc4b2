import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Does nothing unless the lock file or the major version of Node has changed. */
export function installPeers() {
  const cwd = import.meta.dirname;
  const lock = readFileSync(join(cwd, 'package-lock.json'));
  const wanted = `${process.versions.modules} ${createHash('sha256').update(lock).digest('hex')}`;
  const stamp = join(cwd, 'node_modules/.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;

  console.error('Installing the peers. Compiling SQLite can take a minute.');
  execFileSync('npm', ['ci', '--no-audit', '--no-fund', '--loglevel=error'], { cwd, stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, wanted);
}
