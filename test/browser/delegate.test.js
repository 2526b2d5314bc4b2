import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setEnv, sleeper } from '../shell/open-shell.js';
import { openCli } from '../support/cli.js';
import { scratch, writeFiles } from '../support/folders.js';
import { openRuntime, textOf } from '../support/open-runtime.js';

const result = (fields) =>
  `echo '${JSON.stringify({ type: 'result', subtype: 'success', is_error: false, num_turns: 3, ...fields })}'`;

/** A stand-in `claude` that notes how it was called, then runs `script`. */
function standIn(script) {
  const folder = scratch();
  writeFiles(folder, {
    claude: `#!/bin/sh\ncd ${folder}; printf '%s\\n' "$@" >args; env >env; cat >prompt\n${script}\n`,
  });
  chmodSync(join(folder, 'claude'), 0o755);
  const noted = (name) => readFileSync(join(folder, name), 'utf8');
  return { folder, noted, ran: () => existsSync(join(folder, 'args')), cli_binary: join(folder, 'claude') };
}

async function open(script, settings, options = { autonomy: 'unsafe' }) {
  const claude = standIn(script);
  const browser_delegate = { enabled: true, cli_binary: claude.cli_binary, ...settings };
  const opened = await openRuntime({ config: { browser_delegate }, ...options });
  const delegate = async (task) =>
    opened.session.call('browser_delegate', { task }).then((outcome) => ({ ...outcome, text: textOf(outcome) }));
  return { ...opened, ...claude, delegate };
}

test("it asks even at full, says whose browser it drives, and gives the CLI no tools but the browser's", async () => {
  setEnv({ ANTHROPIC_API_KEY: 'key-9f3a' });
  const settings = {
    allowed_domains: ['hr.example'],
    blocked_domains: ['pay.hr.example'],
    chrome_profile_dir: '/profiles/work',
  };
  const { delegate, approvals, noted } = await open(result({ result: '12 days left' }), settings, { autonomy: 'full' });
  const outcome = delegate('--help $(id): count my leave at https://hr.example/leave.');
  const request = await approvals.next();
  expect(request).toMatchObject({
    class: 'sensitive',
    grants: [],
    details: expect.stringMatching(/signed-in Chrome.*count my leave/s),
  });
  await request.approve();

  expect(await outcome).toMatchObject({ status: 'succeeded', text: '12 days left', data: { turns: 3 } });
  expect(noted('args')).toMatch(/^-p\n--chrome\n.*--tools\n\n--strict-mcp-config.*dontAsk\n$/s);
  expect(noted('prompt')).toMatch(/only.*hr\.example.*Never.*pay\.hr\.example.*\/profiles\/work.*--help \$\(id\)/s);
  expect(
    noted('env')
      .match(/^TOOLWARDEN.*|.*9f3a/gm)
      .sort(),
  ).toEqual([
    'TOOLWARDEN_ALLOWED_DOMAINS=hr.example',
    'TOOLWARDEN_BLOCKED_DOMAINS=pay.hr.example',
    'TOOLWARDEN_CHROME_PROFILE=/profiles/work',
  ]);
});

test.each([
  [{ blocked_domains: ['bank.example'] }, 'See (HTTPS://www.Bank.example./a)', 'denied'],
  [{ blocked_domains: ['bank.example'] }, 'Go to bank.example, and pay', 'denied'],
  [{ blocked_domains: ['bank.example'] }, 'See https://any.example and notes.md', 'succeeded'],
  [{ allowed_domains: ['hr.example'] }, 'See www.other.example', 'denied'],
  [{}, 'See http://10.0.0.5/admin', 'denied'],
  [{}, 'See file:///etc/hosts', 'failed'],
])('with %j, "%s" is %s', async (settings, task, status) => {
  const { delegate, ran } = await open(result({ result: 'Done' }), settings);
  expect([(await delegate(task)).status, ran()]).toEqual([status, status === 'succeeded']);
});

test.each([
  [result({ subtype: 'error_max_turns', errors: ['Too many turns'] }), 'Too many turns'],
  [result({ is_error: true, result: 'Please log in' }), 'Please log in'],
  [result({ result: 'The browser extension is not connected.' }), 'not connected'],
  [result({ result: 'FAILED: no such page' }), 'no such page'],
  ['echo "unknown option" >&2; exit 1', 'unknown option'],
  ['true', 'Nothing'],
])('a run that did not do the task is a failure (%#)', async (script, words) => {
  const { delegate } = await open(script);
  expect(await delegate('Look')).toMatchObject({
    error: { code: 'delegate_failed' },
    text: expect.stringContaining(words),
  });
});

test('the whole tree is killed at the timeout, and when the runtime is', async () => {
  const sleep = sleeper();
  const { delegate, cli_binary } = await open(`${sleep.command} & wait`, { task_timeout_secs: 0.5 });
  expect(await delegate('Look')).toMatchObject({ status: 'timed_out' });
  await expect.poll(sleep.count).toBe(0);

  const cli = openCli({ config: `[browser_delegate]\nenabled = true\ncli_binary = "${cli_binary}"` });
  const { child } = cli.start(['call', 'browser_delegate', '{"task":"Look"}', '--autonomy', 'unsafe']);
  await expect.poll(sleep.count, { timeout: 10_000 }).toBe(1);
  child.kill('SIGKILL');
  await expect.poll(sleep.count).toBe(0);
});
