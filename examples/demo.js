// Plays an agent that fixes a bug in a small repository, and the person who supervises it. Then shows the record.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createRuntime } from 'toolwarden';

const folder = mkdtempSync(join(tmpdir(), 'toolwarden-demo-'));
const [home, workspace] = [join(folder, 'home'), join(folder, 'shop')];

mkdirSync(workspace);
writeFileSync(join(folder, 'payroll.csv'), 'Not for the agent.\n');
writeFileSync(join(workspace, 'price.mjs'), 'export const discounted = (price, percent) => price - percent;\n');
writeFileSync(
  join(workspace, 'test.mjs'),
  `import { discounted } from './price.mjs';
const price = discounted(80, 25);
console.log(price === 60 ? 'ok' : \`25% off 80 should be 60, not \${price}\`);
process.exitCode = price === 60 ? 0 : 1;
`,
);
execFileSync('git', ['init', '--quiet'], { cwd: workspace });

const say = (text, indent = '') => console.log(text.trimEnd().replace(/^/gm, indent));

const runtime = await createRuntime({
  home,
  workspace,
  config: { rules: [{ command: 'git push', decision: 'deny', reason: 'Releases go through CI.' }] },
  onApproval({ details, diff = '', grants }) {
    const always = grants[0]?.kind === 'command';
    say(`${details}\n${diff}`, '  ? ');
    say(always ? 'The demo approves, for this session.' : 'The demo approves, once.', '  ! ');
    return { decision: 'approve', always, by: 'demo' };
  },
});
const session = runtime.session({ id: 'demo' });

async function step(title, tool, input) {
  say(`\n${title}`);
  const outcome = await session.call(tool, input);
  say(`${outcome.status}: ${outcome.content[0].text}`, '  ');
  return outcome;
}

await step('Run the test in the sandbox', 'workspace__runShell', { command: 'node test.mjs' });
await step('Find the function', 'workspace__grepFiles', { query: 'const discounted' });
const fix = await step('Fix it', 'workspace__strReplace', {
  path: 'price.mjs',
  old_string: 'price - percent',
  new_string: 'price * (1 - percent / 100)',
});
const test = await step('Run the test again', 'workspace__runShell', { command: 'node test.mjs' });
await step('Read a file outside the workspace', 'workspace__readFile', { path: '../payroll.csv' });
await step('Push', 'workspace__runShell', { command: 'git add -A && git push' });
await runtime.close();

const cli = fileURLToPath(new URL('../dist/cli/toolwarden.js', import.meta.url));
for (const command of [['list'], ['show', fix.id], ['verify'], ['replay']]) {
  say(`\n$ toolwarden trace ${command.join(' ')}`);
  execFileSync(process.execPath, [cli, 'trace', ...command, '--home', home], { stdio: 'inherit' });
}
say(`\nTo look further: npx toolwarden trace list --home ${home}`);
process.exitCode = test.status === 'succeeded' ? 0 : 1;
