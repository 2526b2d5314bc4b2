import { lstatSync, readdirSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, openShell, placeWithUser } from './open-shell.js';

const movedBy = ({ data }) => (data.moved_aside ?? []).map(({ from }) => from).sort();

test('a protected file can be read, but not changed, replaced or carried off with its folder', async () => {
  const { ok, run, workspace } = await openShell({
    files: { 'apps/web/.vscode/tasks.json': 'mine', '.envrc': 'mine' },
  });
  expect(await ok('cat .envrc')).toBe('mine');
  const attempts = [
    'echo x >>.envrc',
    'sed -i s/mine/x/ .envrc',
    'rm .envrc',
    'chmod 777 .envrc',
    'touch apps/web/.vscode/launch.json',
    'mv apps/web/.vscode old',
    'mv apps/web old',
    'mv apps old',
  ];
  for (const attempt of attempts) {
    const { status, text } = await run(attempt);
    expect([status, text], attempt).toEqual(['failed', expect.stringContaining('[note] The sandbox')]);
  }
  expect((await run('ln .envrc twin')).status).toBe('failed');
  expect([workspace.read('.envrc'), workspace.read('apps/web/.vscode/tasks.json')]).toEqual(['mine', 'mine']);
});

test('ordinary files still move and link across the folders that hold protected ones', async () => {
  const { ok } = await openShell({ files: { 'apps/web/.envrc': '', 'a.txt': 'a' } });
  expect(await ok(`node -e 'fs.renameSync("a.txt", "apps/web/a.txt")' && ln apps/web/a.txt b.txt && cat b.txt`)).toBe(
    'a',
  );
});

test('no placeholder appears, during a command or after it', async () => {
  const { ok, place } = await openShell({ files: { 'a.txt': '' } });
  expect(await ok('ls -A')).toBe('a.txt');
  expect(readdirSync(place.workspace)).toEqual(['a.txt']);
});

test('what a command creates is moved aside, not lost, and reported, at any depth and in any letter case', async () => {
  const { run, workspace } = await openShell({ files: { '.mcp.json.quarantined': 'earlier' } });
  const outcome = await run('echo made >.mcp.json; mkdir -p a/b/.VSCode/.idea .config/fish; exit 1');
  expect(movedBy(outcome)).toEqual(['.config/fish', '.mcp.json', 'a/b/.VSCode', 'a/b/.VSCode.quarantined/.idea']);
  expect(outcome.text).toContain('.mcp.json is now .mcp.json.quarantined-2');
  expect(workspace.has('.mcp.json')).toBe(false);
  expect([workspace.read('.mcp.json.quarantined'), workspace.read('.mcp.json.quarantined-2')]).toEqual([
    'earlier',
    'made\n',
  ]);
});

test.each([
  ['in a folder that is renamed into place', 'mkdir -p t/b; touch t/b/.envrc; rm -r a; mv t a', 'a/b/.envrc'],
  ['in a folder that is then locked', 'touch a/b/.envrc; chmod 555 a/b; chmod 111 a', 'a/b/.envrc'],
  ['in a folder whose name is not UTF-8', String.raw`mkdir $'\xff'; touch $'\xff'/.envrc`, '\ufffd/.envrc'],
  ['as a link', 'touch a/plain; ln -s a/plain .envrc', '.envrc'],
  ['behind a link', 'mkdir a/fish; ln -s a .config', '.config'],
  ['after a flood of other changes', 'cd a; seq 20000 | xargs touch; touch b/.envrc', 'a/b/.envrc'],
])('a protected file is found when it is made %s', async (_, command, path) => {
  const { run, ok } = await openShell({ files: { 'a/b/c.txt': '' } });
  await ok('true');
  const outcome = await run(command);
  await ok('chmod -R u+rwx .');
  expect(movedBy(outcome)).toEqual([path]);
});

test('a protected file in a folder whose name is not UTF-8 is read-only too', async () => {
  const { ok, run, place } = await openShell({ files: { 'plain/.envrc': 'mine' } });
  renameSync(
    join(place.workspace, 'plain'),
    Buffer.concat([Buffer.from(`${place.workspace}/`), Buffer.of(0xb0, 0xa1)]),
  );
  expect((await run('echo x >*/.envrc')).text).toContain('Read-only file system');
  expect(await ok('cat */.envrc')).toBe('mine');
});

test('what a protected link leads to is read-only, and a link that is turned is put back', async () => {
  const place = placeWithUser({ 'conf/mcp.json': 'mine' });
  const link = join(place.workspace, '.mcp.json');
  symlinkSync('conf/mcp.json', link);
  const { run, workspace } = await openShell({ place });
  expect((await run('echo x >conf/mcp.json')).status).toBe('failed');
  expect(movedBy(await run('rm .mcp.json; echo x >.mcp.json'))).toEqual(['.mcp.json']);
  expect(readlinkSync(link)).toBe('conf/mcp.json');
  expect(workspace.read('.mcp.json')).toBe('mine');
});

test('a command that times out or is stopped is swept too', async () => {
  const { run, start, call, workspace } = await openShell();
  expect((await run('touch .envrc; sleep 600', { timeout: 1.5 })).text).toContain('.envrc is now');

  const processId = await start('touch .mcp.json; sleep 600');
  await eventually(() => expect(workspace.has('.mcp.json')).toBe(true));
  expect(movedBy(await call('stopProcess', { processId }))).toEqual(['.mcp.json']);
});

test("one command cannot pass off another's protected file as the user's", async () => {
  const { start, call, workspace, readUntil } = await openShell();
  const first = await start('touch .envrc; sleep 600');
  await eventually(() => expect(workspace.has('.envrc')).toBe(true));
  const second = await start('while [ -e .envrc ]; do sleep 0.02; done; touch .envrc');
  await call('stopProcess', { processId: first });
  await readUntil(second, ({ data }) => data.state === 'exited');
  expect(workspace.has('.envrc')).toBe(false);
});

test('a protected file that the user adds between commands, or saves during one, stays', async () => {
  const { ok, start, call, workspace } = await openShell();
  await ok('true');
  workspace.write({ '.envrc': 'mine' });
  const processId = await start('sleep 600');
  workspace.write({ saving: 'edited' });
  renameSync(workspace.path('saving'), workspace.path('.envrc'));
  expect((await call('stopProcess', { processId })).text).toContain('.envrc was replaced while the command ran');
  expect(workspace.read('.envrc')).toBe('edited');
});

test('installed packages can be removed and installed again with the editor settings that they ship', async () => {
  const { ok, workspace } = await openShell({ files: { 'node_modules/left-pad/.vscode/settings.json': '{}' } });
  expect(await ok('rm -r node_modules && mkdir -p node_modules/left-pad/.idea')).toBe('');
  expect(lstatSync(workspace.path('node_modules/left-pad/.idea')).isDirectory()).toBe(true);
});

test('a protected file that the host replaces between commands is seen anew, and stays read-only', async () => {
  const { ok, run, workspace } = await openShell({ files: { '.envrc': 'version 0' } });
  for (const version of [1, 2, 3]) {
    // By now sandboxes have been started ahead, on the file as it was.
    for (let warm = 0; warm < 3; warm++) await ok('true');
    workspace.write({ next: `version ${version}` });
    renameSync(workspace.path('next'), workspace.path('.envrc'));
    for (let later = 0; later < 4; later++) {
      expect((await run('cat .envrc; echo changed >.envrc')).text).toContain(`version ${version}`);
      expect(workspace.read('.envrc')).toBe(`version ${version}`);
    }
  }
});
