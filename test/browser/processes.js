import { readdirSync, readFileSync } from 'node:fs';

/** The Chromium processes whose profile is in this home. */
export function chromiumsOf(home) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const line = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return line.includes(`--user-data-dir=${home}`) ? { pid: Number(pid), type: /--type=(\w+)/.exec(line)?.[1] } : [];
    } catch {
      return [];
    }
  });
}
