import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/folders.js';
import { openShell, placeWithUser, setEnv, toolsOf } from './open-shell.js';

const connect = (target) =>
  `node -e 'net.connect(${JSON.stringify(target)}).on("data", (data) => console.log(String(data)))'`;

const serve = (target) =>
  `node -e 'net.createServer((socket) => socket.end("hello")).listen(${JSON.stringify(target)}, () => console.log("up"))'`;

async function hostServer(target) {
  const server = createServer((socket) => socket.end('host'));
  await once(server.listen(target), 'listening');
  onTestFinished(() => server.close());
  return server;
}

test('the workspace and extra roots are writable, and a write beside them is refused and explained', async () => {
  const place = placeWithUser();
  const assets = join(place.root, 'assets');
  mkdirSync(assets);
  writeFiles(place.root, { 'shop-old/a.txt': 'old' });
  const { ok, run } = await openShell({ place, config: { workspace: { extra_roots: [assets] } } });
  await ok('echo a >a.txt; echo b >../assets/b.txt');
  expect(readFileSync(join(assets, 'b.txt'), 'utf8')).toBe('b\n');

  expect((await run('echo c >../c.txt')).text).toMatch(/Read-only file system[\s\S]*\[note\] The sandbox/);
  expect((await run('cat ../shop-old/a.txt')).text).toMatch(/No such file[\s\S]*extra_roots/);
  expect(existsSync(join(place.root, 'c.txt'))).toBe(false);
});

test('the system is read-only, and a command has no privileges, even when root starts it', async () => {
  const { ok } = await openShell();
  const writable = 'for path in / /usr/bin /etc /proc/sys/kernel/hostname; do [ -w $path ] && echo $path; done; true';
  expect(await ok(writable)).toBe('');
  expect(await ok('[ -r /etc/shadow ] && : </etc/shadow 2>/dev/null || echo refused')).toContain('refused');
  expect(await ok('grep -E "^(CapEff|NoNewPrivs|Seccomp):" /proc/self/status | tr -d "\\t\\n"')).toBe(
    'CapEff:0000000000000000NoNewPrivs:1Seccomp:2',
  );
  expect(await ok('unshare --user true 2>/dev/null || echo refused')).toBe('refused');
});

test('temp and home folders last for the session and are its own', async () => {
  const { ok, runtime, place } = await openShell();
  await ok('echo kept >/tmp/note; mkdir ~/.cache');
  expect(await ok('cat $TMPDIR/note; ls -d ~/.cache')).toBe(`kept\n${place.user}/.cache`);
  const other = toolsOf(runtime.session({ autonomy: 'full' }));
  expect(await other.ok('[ ! -e /tmp/note ] && [ ! -e ~/.cache ] && echo apart')).toBe('apart');
  expect(await ok('echo x >>~/.bashrc')).toContain('The user will not see ~/.bashrc');
  expect(existsSync(join(place.user, '.bashrc'))).toBe(false);
});

test("the user's home is hidden, but the toolchains on PATH that live there work", async () => {
  const place = placeWithUser(
    {},
    {
      'diary.txt': 'private',
      '.ssh/id_ed25519': 'private',
      '.cargo/credentials.toml': 'private',
      '.local/share/mail/inbox': 'private',
      'blog/draft.md': 'private',
      'blog/bin/publish': '#!/bin/sh\necho published',
      '.pyenv/shims/snake': '#!/bin/sh\ncat ~/.pyenv/version',
      '.pyenv/version': 'python 3\n',
      '.cargo/bin/rustup': '#!/bin/sh\ncat ~/.rustup/settings.toml',
      '.rustup/settings.toml': 'stable\n',
      '.local/share/pipx/venvs/lint/bin/lint': '#!/bin/sh\ncat ~/.local/share/pipx/venvs/lint/lib/rules',
      '.local/share/pipx/venvs/lint/lib/rules': 'tidy\n',
      '.local/bin/.keep': '',
    },
  );
  symlinkSync('../share/pipx/venvs/lint/bin/lint', join(place.user, '.local/bin/lint'));
  const folders = ['.pyenv/shims', '.cargo/bin', '.local/bin', 'blog/bin', '.'].map((name) => join(place.user, name));
  setEnv({ PATH: [...folders, process.env.PATH].join(':') });
  const { ok, run } = await openShell({ place });
  expect(await ok('snake; rustup; lint; publish')).toBe('python 3\nstable\ntidy\npublished');
  expect(await ok('grep -rs private ~; true')).toBe('');
  expect((await run('cat ~/diary.txt')).text).toContain("the user's home and other folders are hidden");
  expect((await run('touch ~/.pyenv/shims/git')).status).toBe('failed');
  expect((await run('mv ~/.cargo ~/.moved')).status).toBe('failed');
});

test("Toolwarden's home and config are unreadable even inside the workspace", async () => {
  const place = placeWithUser({ 'etc/warden.toml': '# confidential\n' });
  const config = join(place.workspace, 'etc/warden.toml');
  const { run, workspace } = await openShell({ place, home: join(place.workspace, 'state'), config });
  const attempts = [
    'cat etc/warden.toml',
    'ls state',
    'chmod 700 state',
    ': >etc/warden.toml',
    'mv etc open',
    'mv state open',
  ];
  for (const attempt of attempts) expect((await run(attempt)).status, attempt).toBe('failed');
  expect(workspace.read('etc/warden.toml')).toBe('# confidential\n');
});

test('credential stores and denied paths are unreadable at any depth, by any name, and the command is told', async () => {
  const secrets = [
    'deploy/.aws/credentials',
    '.netrc',
    'books/2024/payroll.csv',
    '.claude/.credentials.json',
    'keys/id',
  ];
  const place = placeWithUser({
    ...Object.fromEntries(secrets.map((name) => [name, 'confidential'])),
    'a.txt': 'open',
  });
  symlinkSync('keys', join(place.workspace, '.ssh'));
  const { run, ok } = await openShell({
    place,
    config: { rules: [{ path: 'books/*/payroll.csv', decision: 'deny' }] },
  });
  expect(await ok('grep -Rsh -e confidential -e open .; true')).toBe('open');
  expect((await run('cat .netrc')).text).toContain('hides these protected paths: .netrc');
  expect((await run('mv books open')).status).toBe('failed');
  expect((await run('ln books/2024/payroll.csv copy')).status).toBe('failed');
});

test('locking a folder for one command does not uncover what it hides for the next', async () => {
  const { ok } = await openShell({ files: { 'deploy/live/.netrc': 'confidential' } });
  await ok('chmod 000 deploy');
  expect(await ok('chmod 755 deploy; cat deploy/live/.netrc 2>/dev/null; true')).not.toContain('confidential');
});

test("where the workspace is the user's home, its credentials stay hidden and none can be planted", async () => {
  const place = placeWithUser({}, { '.npmrc': 'confidential', 'notes.txt': 'open' });
  const { ok, run } = await openShell({ place: { ...place, workspace: place.user } });
  expect(await ok('grep -rsh -e confidential -e open ~; true')).toBe('open');
  expect((await run('mkdir ~/.ssh')).data.moved_aside).toEqual([{ from: '.ssh', to: '.ssh.quarantined' }]);
});

test('whatever the host changes between two commands, the second is fenced for what is there now', async () => {
  const { ok, workspace, place } = await openShell({ files: { 'app/.netrc': 'confidential', 'app/.envrc': 'mine' } });
  const probe = 'grep -rsh confidential .; for file in */.envrc; do (: >$file) 2>/dev/null && echo wrote; done; true';
  const replace = (name, content) => {
    workspace.write({ saving: content });
    renameSync(workspace.path('saving'), workspace.path(name));
  };
  const changes = [
    () => {},
    () => replace('app/.netrc', 'confidential'),
    () => replace('app/.envrc', 'mine'),
    () => workspace.write({ 'new/deep/.aws/config': 'confidential' }),
    () => renameSync(workspace.path('app'), workspace.path('renamed')),
  ];
  for (const change of changes) {
    change();
    expect(await ok(probe)).toBe('');
  }
  renameSync(place.workspace, `${place.workspace}-old`);
  workspace.write({ 'fresh/.netrc': 'confidential' });
  expect(await ok(`${probe}; ls`)).toBe('fresh');
});

test("a server is reachable by its session's later commands, and by no other session", async () => {
  const { ok, start, readUntil, runtime } = await openShell();
  const address = { host: '127.0.0.1', port: (await hostServer({ host: '127.0.0.1', port: 0 })).address().port };
  const other = toolsOf(runtime.session({ autonomy: 'full' }));
  await readUntil(await start(serve(address)), ({ text }) => text.includes('up'));
  expect(await ok(connect(address))).toBe('hello');
  // The host listens on the same port, and is out of reach too.
  expect((await other.run(connect(address))).text).toMatch(/ECONNREFUSED[\s\S]*only this session's own servers/);
});

test("the host's unix sockets cannot be reached, even in the workspace, while the session's own can", async () => {
  const { ok, run, start, readUntil, place } = await openShell();
  for (const path of [join(place.root, 'agent.sock'), join(place.workspace, 'editor.sock')]) {
    await hostServer({ path });
    expect((await run(connect({ path }))).text).toMatch(/ENOENT|ECONNREFUSED|EACCES/);
  }
  await readUntil(await start(serve({ path: 'own.sock' })), ({ text }) => text.includes('up'));
  expect(await ok(connect({ path: 'own.sock' }))).toBe('hello');
});

test('a bwrap in the workspace is never the one that is run', async () => {
  const place = placeWithUser({ 'node_modules/.bin/bwrap': '#!/bin/sh\n: >"${0%/*}/ran"' });
  chmodSync(join(place.workspace, 'node_modules/.bin/bwrap'), 0o755);
  setEnv({ PATH: `${place.workspace}/node_modules/.bin:${process.env.PATH}` });
  const { ok, workspace } = await openShell({ place });
  expect(await ok('echo fenced')).toBe('fenced');
  expect(workspace.has('node_modules/.bin/ran')).toBe(false);
});
