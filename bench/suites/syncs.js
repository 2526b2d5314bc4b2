import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf } from '../sides/program.js';
import { median } from '../take-turns.js';

export default async function* syncs({ folder }) {
  if (spawnSync('strace', ['-V']).error) return yield { note: 'The syncs suite needs strace, and was skipped.' };
  const [log, script] = [join(folder, 'strace.log'), join(import.meta.dirname, '../sides/marked-changes.js')];
  await outputOf('strace', ['-f', '-o', log, '-e', 'trace=fsync,fdatasync,write', process.execPath, script, folder]);

  const calls = [...readFileSync(log, 'utf8').matchAll(/"<called>"(.*?)"<running>"(.*?)"<returned>"/gs)];
  const counts = (phase) => calls.map((call) => call[phase].match(/ f(?:data)?sync\(/g)?.length ?? 0);
  if (calls.length === 0 || counts(1).includes(0)) throw new Error('A change was not seen to sync before it ran.');

  // Seals and SQLite's checkpoints sync too, now and then.
  const row = { unit: 'sync', limit: 1 };
  yield { ...row, work: 'Before a change runs', ours: median(counts(1)) };
  yield { ...row, work: 'After it, before its outcome', ours: median(counts(2)) };
}
