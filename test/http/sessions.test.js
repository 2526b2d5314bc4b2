import { expect, test } from 'vitest';
import { createRuntime } from '../../src/index.ts';
import { openServer } from '../support/server.js';

test('an old session that is at work is listed first, however many were opened after it', async () => {
  const { cli, operator } = await openServer();
  const runtime = await createRuntime({ home: cli.home, workspace: cli.workspace });
  const work = (id) => runtime.session({ id }).call('calculator', { function: 'abs', x: 1 });
  await work('old');
  await Promise.all(Array.from({ length: 5000 }, () => work()));
  await new Promise((resolve) => setTimeout(resolve, 2));
  await work('old');
  await runtime.close();
  expect((await operator('GET /api/sessions')).body[0].id).toBe('old');
});
