import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, makeRepository, openShell, placeWithUser } from './open-shell.js';

function repository(homeFiles) {
  const place = placeWithUser({ 'a.txt': 'a' }, homeFiles);
  makeRepository(place.workspace);
  return place;
}

test('a new repository keeps its config and sample hooks, and can be committed to and branched', async () => {
  const { ok, place, workspace } = await openShell({ files: { 'a.txt': 'a' } });
  expect(await ok('git init -q -b main && git remote add origin git@shop.example:shop.git')).toBe('');
  expect(await ok('git add -A && git commit -qm First && git switch -qc idea && git gc -q')).toBe('');
  expect(git(place.workspace, 'log', '--format=%an <%ae> %D')).toBe(
    'Ada Shopkeeper <ada@shop.example> HEAD -> idea, main',
  );
  expect(git(place.workspace, 'remote')).toBe('origin');
  expect(readdirSync(workspace.path('.git/hooks'))).toContain('pre-commit.sample');
});

test("git gets the user's identity and ignore list, but not the rest of the user's config", async () => {
  const place = repository({
    '.gitconfig': '[include]\npath = me\n[http]\nextraHeader = confidential\n[commit]\ngpgSign = false\n',
    me: '[user]\nname = "Ada \\"A\\" Shopkeeper"\nemail = ada@shop.example\n',
    '.config/git/ignore': '*.scratch\n',
  });
  const { ok } = await openShell({ place });
  expect(await ok('touch x.scratch; git status --short; git config user.name')).toBe('Ada "A" Shopkeeper');
  expect(await ok('git config --list')).not.toContain('confidential');
});

test('clones, linked worktrees and submodules are made and worked in without anything being moved', async () => {
  const { ok, workspace } = await openShell({ place: repository() });
  const quietly = (command) => ok(`(${command}) >/dev/null 2>&1`);
  expect(await quietly('git clone . copy && git -C copy -c protocol.file.allow=always submodule add "$PWD" part')).toBe(
    '',
  );
  expect(await quietly('git worktree add side')).toBe('');
  for (const folder of ['copy', 'copy/part', 'side']) {
    expect(await ok('git commit -q --allow-empty -m Second', { cwd: folder })).toBe('');
    expect(git(workspace.path(folder), 'log', '-1', '--format=%s')).toBe('Second');
  }
});

test("a workspace that is a linked worktree can commit, while its repository's hooks and files stay shut", async () => {
  const main = repository();
  const side = join(main.root, 'side');
  git(main.workspace, 'worktree', 'add', '-q', side);
  const { ok, run } = await openShell({ place: { ...main, workspace: side } });
  await ok('git commit -q --allow-empty -m Second');
  expect(git(main.workspace, 'log', '-1', '--format=%s', 'side')).toBe('Second');
  for (const attempt of ['touch ../shop/.git/hooks/pre-push', 'git config a.b c', 'cat ../shop/a.txt', ': >.git']) {
    expect((await run(attempt)).status, attempt).toBe('failed');
  }
});

test('a .git file that merely names another repository does not open it', async () => {
  const main = repository();
  const place = placeWithUser({ '.git': `gitdir: ${main.workspace}/.git\n` });
  const { run } = await openShell({ place });
  expect((await run(`cat ${main.workspace}/.git/HEAD`)).text).toContain('No such file');
});

test("an existing repository's hooks and config cannot be changed or swapped, and the command is told", async () => {
  const { run, workspace } = await openShell({ place: repository() });
  const before = workspace.read('.git/config');
  expect((await run('git config core.pager cat')).text).toMatch(/protected files read-only.*: \.git\/config/);
  for (const attempt of ['touch .git/hooks/pre-commit', 'mv .git/hooks .git/old', 'mv .git old']) {
    expect((await run(attempt)).status, attempt).toBe('failed');
  }
  expect(workspace.read('.git/config')).toBe(before);
});

test.each([
  ['core.fsmonitor', './watch'],
  ['core.hooksPath', 'scripts'],
  ['core.worktree', '/usr'],
  ['alias.st', '!./status'],
  ['filter.tidy.clean', './tidy'],
  ['include.path', '../more'],
  ['remote.up.url', 'ext::./fetch'],
  ['submodule.part.update', '!./update'],
])('a new repository loses %s = %s, and keeps the rest of its config', async (key, value) => {
  const { ok, place, workspace } = await openShell();
  const text = await ok(`git init -q && git config user.name 'Bo "B" #1' && git config ${key} '${value}'`);
  expect(text).toContain(`may run a program: ${key.toLowerCase()}`);
  expect(git(place.workspace, 'config', '--local', '--list')).not.toContain(key.toLowerCase());
  expect(git(place.workspace, 'config', 'user.name')).toBe('Bo "B" #1');
  expect(readFileSync(workspace.path('.git/config.quarantined'), 'utf8')).toContain(value);
});

test.each([
  ['a hook', 'git init -q new; touch new/.git/hooks/pre-commit', 'new/.git/hooks/pre-commit'],
  ['a hook in a locked folder', 'git init -q new; cd new/.git/hooks; touch a; chmod 311 .', 'new/.git/hooks/a'],
  ['a config that git cannot parse', 'git init -q new; echo [ >>new/.git/config', 'new/.git/config'],
  ['a .git file that points to an unprotected folder', 'git init -q --separate-git-dir plain new', 'new/.git'],
  ['a hook in a bare repository', 'git init -q --bare plain; touch plain/hooks/update', 'plain/hooks/update'],
  [
    'a config in a folder made to look like one',
    'mkdir objects refs; touch HEAD; git config -f config core.pager x',
    'config',
  ],
  ['a commondir that points to one', 'mkdir plain; echo ../plain >.git/commondir', '.git/commondir'],
  ['a link in place of the submodules', 'mkdir plain; ln -s ../plain .git/modules', '.git/modules'],
  [
    'a hook among installed packages',
    'git init -q node_modules/x; touch node_modules/x/.git/hooks/a',
    'node_modules/x/.git/hooks/a',
  ],
])('%s is moved aside', async (_, command, from) => {
  const { run } = await openShell({ place: repository() });
  expect((await run(command)).data.moved_aside).toEqual([{ from, to: `${from}.quarantined` }]);
});

test("the user's own git settings survive when the user changes the config during a command", async () => {
  const place = repository();
  git(place.workspace, 'config', 'core.hooksPath', '.husky');
  const { start, call } = await openShell({ place });
  const processId = await start('sleep 600');
  git(place.workspace, 'config', 'branch.main.remote', 'origin');
  expect((await call('stopProcess', { processId })).data.moved_aside).toBeUndefined();
  expect(git(place.workspace, 'config', 'core.hooksPath')).toBe('.husky');
});
