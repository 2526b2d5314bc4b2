import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { overRest, serveIn } from '../sides/http.js';
import { openLibrary } from '../sides/library.js';
import { atOnce, takeTurns } from '../take-turns.js';

const batch = 50;

export default async function* viewers({ folder, calls }) {
  yield* crowded(folder);

  const server = await serveIn(join(folder, 'aged'));
  const library = await openLibrary(join(folder, 'aged'));
  for (let made = 0; made < calls; made += batch) await (await atOnce(batch, library.change)())();
  await library.runtime.close();
  for (let path = 0; path < batch; path++) {
    await server.post('/api/calls', {
      tool: 'workspace__readFile',
      arguments: { path: `${path}` },
      session: `${path}`,
    });
  }

  const [{ id, session }] = JSON.parse(await server.get('/api/traces?tool=change')).calls;
  const filters = ['session=none', 'tool=none', 'status=denied', 'status=executing', 'text=none'];
  const searches = [...filters, 'status=succeeded&text=none', `session=${session}&text=none`];
  const paths = [
    'status',
    'approvals',
    'sessions',
    'traces',
    ...searches.map((each) => `traces?${each}`),
    `traces/${id}`,
  ];
  for (const path of paths) {
    const work = `/api/${path.replace(id, '{id}').replace(session, '{id}')}, ${calls.toLocaleString('en')} calls`;
    yield { work, unit: 'ms', ours: await slowest(5, () => server.get(`/api/${path}`)), limit: 300 };
  }
  await server.close();
}

async function* crowded(folder) {
  const [watched, alone] = [await serveIn(join(folder, 'watched')), await serveIn(join(folder, 'alone'))];
  const [, last, ...others] = await Promise.all(Array.from({ length: 200 }, watched.watch));
  // The first is never read. The bytes of most others are dropped unparsed, since this process also times the calls.
  for (const stream of [last, ...others]) stream.resume();

  const { runtime, change } = await openLibrary(join(folder, 'watched'));
  const shown = async () => {
    const [heard] = await Promise.all([once(last, 'data'), change()]);
    assert.match(String(heard), /"call"/);
  };
  const delay = await slowest(15, shown, () => setTimeout(250 + Math.random() * 150));
  yield { work: "Another process's call reaches one of 200 viewers", unit: 'ms', ours: delay, limit: 250 };
  await runtime.close();

  const sides = { ours: overRest(watched), peer: overRest(alone) };
  const times = await takeTurns(sides, { turns: 200, perTurn: 50 });
  const among = 'with 200 viewers, one stalled';
  yield { work: `A REST call ${among}`, unit: 'ms', ...times, against: 'Ours, unwatched', ratio: 1.2 };

  const megabytes = async ({ get }) => /^toolwarden_resident_memory_bytes (\d+)/m.exec(await get('/metrics'))[1] / 1e6;
  const memory = { ours: await megabytes(watched), peer: await megabytes(alone) };
  yield { work: `Memory (RSS) ${among}`, unit: 'MB', ...memory, against: 'Ours, unwatched', ratio: 1.3 };
  await Promise.all([watched.close(), alone.close()]);
}

async function slowest(runs, work, pause) {
  const times = [];
  while (times.length < runs) {
    await pause?.();
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.max(...times);
}
