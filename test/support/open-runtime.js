import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createRuntime } from '../../src/index.ts';
import { project, writeFiles } from './folders.js';

/**
 * A real runtime on fresh folders, closed when the test ends. Pass the `place` of an earlier one to restart on the
 * same home and workspace. Other options go to `createRuntime`.
 */
export async function openRuntime({ files, place = project(files), autonomy, session = 'test', ...options } = {}) {
  const runtime = await createRuntime({ home: place.home, workspace: place.workspace, ...options });
  onTestFinished(() => runtime.close());
  const path = (name) => join(place.workspace, name);
  return {
    runtime,
    place,
    session: runtime.session({ id: session, autonomy }),
    approvals: inbox(runtime),
    workspace: {
      path,
      has: (name) => existsSync(path(name)),
      read: (name) => readFileSync(path(name), 'utf8'),
      bytes: (name) => readFileSync(path(name)),
      write: (more) => writeFiles(place.workspace, more),
    },
  };
}

function inbox(runtime) {
  const seen = new Set();
  return {
    /** The oldest waiting request that has not been handed out yet. */
    async next() {
      const request = await vi.waitUntil(async () => (await runtime.approvals.list()).find(({ id }) => !seen.has(id)), {
        timeout: 10_000,
        interval: 5,
      });
      seen.add(request.id);
      return {
        ...request,
        approve: ({ always } = {}) => runtime.approvals.answer(request.id, { decision: 'approve', always }),
        deny: (reason) => runtime.approvals.answer(request.id, { decision: 'deny', reason }),
      };
    },
  };
}

export const textOf = (outcome) => outcome.content.find((block) => block.type === 'text')?.text ?? '';
