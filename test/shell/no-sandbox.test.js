import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openShell, placeWithUser, setEnv } from './open-shell.js';

const refusal = 'echo "bwrap: No permissions to create new namespace" >&2; exit 1';

function placeWithBwrap(script) {
  const place = placeWithUser({}, { 'bin/bwrap': `#!/bin/sh\n${script}` });
  setEnv({ PATH: `${place.user}/bin:${process.env.PATH}` });
  return place;
}

test('where no sandbox can start, a command asks even at unsafe, and says why and what to do', async () => {
  const { run, approvals, workspace } = await openShell({ place: placeWithBwrap(refusal), autonomy: 'unsafe' });
  const outcome = run('touch made .mcp.json');
  const request = await approvals.next();
  expect(request.details).toMatch(/no sandbox/i);
  expect(request.details).toMatch(/No permissions to create new namespace.*user namespaces.*"external"/s);
  expect(workspace.has('made')).toBe(false);

  await request.approve();
  expect((await outcome).data.moved_aside).toEqual([{ from: '.mcp.json', to: '.mcp.json.quarantined' }]);
  expect(workspace.has('made')).toBe(true);
});

test('a sandbox that cannot be put up for one command fails that call, and nothing runs unfenced', async () => {
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const place = placeWithBwrap(`[ -e "\${0%/*}/broken" ] && { ${refusal}; }\nexec ${real} "$@"`);
  const { ok, run, workspace } = await openShell({ place });
  await ok('true');
  writeFileSync(join(place.user, 'bin/broken'), '');
  workspace.write({ '.envrc': 'needs a new sandbox' });

  const outcome = await run('touch made');
  expect(outcome).toMatchObject({ status: 'failed', error: { code: 'sandbox_failed' } });
  expect(outcome.text).toContain('No permissions to create new namespace');
  expect(workspace.has('made')).toBe(false);
});
