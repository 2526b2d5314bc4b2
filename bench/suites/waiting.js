import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openLibrary } from '../sides/library.js';
import { atOnce, takeTurns } from '../take-turns.js';

export default async function* manyWaiting({ folder, waiting }) {
  const [crowded, fresh] = [await openLibrary(join(folder, 'crowded')), await openLibrary(join(folder, 'fresh'))];
  const { approvals } = crowded.runtime;
  const answered = atOnce(waiting, crowded.unanswered)();
  while ((await approvals.list()).length < waiting) await setTimeout(500);

  const count = waiting.toLocaleString('en');
  const times = await takeTurns({ ours: crowded.change, peer: fresh.change }, { turns: 40, perTurn: 25 });
  yield { work: `A change while ${count} calls wait`, unit: 'ms', ...times, against: 'Ours, none waiting', ratio: 1.2 };
  yield { note: `With ${count} callers waiting, the process took ${Math.round(process.memoryUsage.rss() / 1e6)} MB.` };

  await Promise.all((await approvals.list()).map(({ id }) => approvals.answer(id, { decision: 'approve' })));
  await (await answered)();
  await Promise.all([crowded.runtime.close(), fresh.runtime.close()]);
}
