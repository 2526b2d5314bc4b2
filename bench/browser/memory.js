import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const canMeasureMemory = existsSync('/proc/self/smaps_rollup');

/** Megabytes of the Toolwarden with this home, and of its Chromium. Mapped files, which other programs share, are left out. */
export function memoryOf(home) {
  const total = { ours: 0, chromium: 0 };
  for (const pid of readdirSync('/proc')) {
    try {
      const line = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      if (!line.includes(home)) continue;
      const [, kilobytes] = /^Pss_Anon: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'));
      total[line.includes('--user-data-dir') ? 'chromium' : 'ours'] += kilobytes / 1024;
    } catch {
      // It is not a process, or has just ended.
    }
  }
  return total;
}
