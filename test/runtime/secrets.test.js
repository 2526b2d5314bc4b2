import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { openRuntime, textOf } from '../support/open-runtime.js';
import { approve, ended, noting } from './host-tools.js';

const secret = 'tok/9f3a+"live"-77c1e';
const config = { secrets: { SHOP: { value: secret } } };

function storedIn({ home }) {
  const files = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ name }) => readFileSync(join(home, name), 'latin1')).join('\n');
}

test('a configured secret reaches the tool, but no prompt, result, progress message or record', async () => {
  const seen = [];
  const encodings = (text) => [text, encodeURIComponent(text), JSON.stringify(text), btoa(`user:${text}`)];
  function run({ note }, { progress }) {
    progress(note);
    return { text: encodings(note).join(' '), data: { [note]: [note] } };
  }
  const echo = noting('echo', 'change', { run });
  const onApproval = (request) => seen.push(request) && approve();
  const { session, place, runtime } = await openRuntime({ tools: [echo], config, onApproval });
  seen.push(await session.call('echo', { note: secret }, { onProgress: (message) => seen.push(message) }));
  seen.push(await session.call('workspace__writeFile', { path: 'a', content: secret }));
  seen.push(await session.call('workspace__runShell', { command: `echo '${secret}'; exit 1` }));
  seen.push(await session.call('workspace__readFile', { path: secret }));
  await runtime.close();

  expect(echo.runs).toEqual([{ note: secret }]);
  expect(seen).toHaveLength(8);
  for (const part of ['9f3a', btoa(`user:${secret}`).slice(10, 24)]) {
    expect(JSON.stringify(seen)).not.toContain(part);
    expect(storedIn(place)).not.toContain(part);
  }
});

test("a tool's secret arguments and credential headers are not stored, yet a waiting call runs with them", async () => {
  const input = z.object({ password: z.string(), headers: z.record(z.string(), z.string()) });
  const login = noting('login', 'change', { input, secrets: ({ password }) => [password] });
  const given = { password: 'hunter2-9f3a', headers: { Authorization: 'Bearer 9f3a' } };
  const before = await openRuntime({ tools: [login] });
  await before.session.call('login', { ...given, extra: 1 });
  await before.session.call('login', given, { waitForApproval: 0 });
  const command = 'curl -H "Authorization: Bearer abcd9f3aefgh" example.test';
  await before.session.call('workspace__runShell', { command }, { waitForApproval: 0 });
  await before.runtime.close();

  const { session, approvals, place } = await openRuntime({ place: before.place, tools: [login] });
  await (await approvals.next()).approve();
  expect(await session.call('login', { ...given, password: 'other' }, { waitForApproval: 0 })).toMatchObject({
    status: 'awaiting_approval',
  });
  expect(await session.call('login', given)).toMatchObject({ status: 'succeeded' });
  expect(login.runs).toEqual([given]);
  expect(storedIn(place)).not.toContain('9f3a');
});

test('text that passes for a credential hides nothing else in a request', async () => {
  const { session, approvals } = await openRuntime();
  session.call('workspace__runShell', { command: '# Authorization: Bearer important-folder\nrm -r important-folder' });
  expect((await approvals.next()).details).toContain('rm -r important-folder');
});

test('writing back a masked file does not destroy its secret', async () => {
  const { session, workspace } = await openRuntime({ files: { 'app.ini': `key=${secret}` }, config, autonomy: 'full' });
  const content = textOf(await session.call('workspace__readFile', { path: 'app.ini' })).match(/key=.*/)[0];
  expect(await session.call('workspace__writeFile', { path: 'app.ini', content })).toMatchObject(
    ended('failed', 'invalid_input'),
  );
  expect(workspace.read('app.ini')).toBe(`key=${secret}`);
});

test('a secret stays hidden where a tool numbers its lines or cuts one', async () => {
  const [pem, token] = ['first-9f3a-line\nsecond-9f3a-line', `tok-9f3a-${'z'.repeat(31)}`];
  const files = {
    'pem.txt': pem,
    'long.txt': [270, 370].map((column) => 'x'.repeat(column) + token + 'x'.repeat(99)).join('\n'),
  };
  const secrets = { PEM: { value: pem }, TOKEN: { value: token } };
  const { session, place } = await openRuntime({ files, config: { secrets }, onApproval: approve });
  const outcomes = [
    await session.call('workspace__readFile', { path: 'pem.txt' }),
    await session.call('workspace__writeFile', { path: 'pem.txt', content: '' }),
    await session.call('workspace__grepFiles', { query: '^x' }),
    await session.call('workspace__strReplace', { path: 'long.txt', old_string: `${'x'.repeat(60)}y`, new_string: '' }),
  ];
  expect(textOf(outcomes[2])).toContain('x__REDACTED__…');
  expect(JSON.stringify(outcomes) + storedIn(place)).not.toContain('9f3a');
});

test.each([
  ["curl -H 'Cookie: id=9f3a9f3a; csrf=ab9f3a9f3a' x", "curl -H 'Cookie: id=__REDACTED__; csrf=__REDACTED__' x"],
  ["curl -H 'Api-Key: abcd9f3aefgh' x", "curl -H 'Api-Key: __REDACTED__' x"],
  ["curl -H 'Authorization: abcd9f3aefgh' x", "curl -H 'Authorization: __REDACTED__' x"],
  [`echo '{"Authorization":"Bearer abcd9f3a"}'`, `echo '{"Authorization":"Bearer __REDACTED__"}'`],
  ["echo '{ Authorization: headerFromSession }'", "echo '{ Authorization: headerFromSession }'"],
])('credential headers in a command are masked, and nothing else: %s', async (command, shown) => {
  const { session, approvals } = await openRuntime();
  session.call('workspace__runShell', { command });
  expect((await approvals.next()).arguments.command).toBe(shown);
});
