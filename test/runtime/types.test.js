import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { project, writeFiles } from '../support/folders.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** A project that depends on the built package. */
function host(files) {
  const place = project({ 'package.json': '{ "type": "module" }', 'node_modules/.keep': '', ...files });
  symlinkSync(root, join(place.workspace, 'node_modules/toolwarden'));
  for (const name of ['zod', '@types'])
    symlinkSync(join(root, 'node_modules', name), join(place.workspace, 'node_modules', name));
  const env = { ...process.env, TOOLWARDEN_HOME: place.home };
  const run = (command, ...args) => spawnSync(command, args, { cwd: place.workspace, encoding: 'utf8', env });
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'], skipLibCheck: true };
  writeFiles(place.workspace, { 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  return { run, compile: () => run(join(root, 'node_modules/.bin/tsc')) };
}

test("the manual's library examples compile and run", () => {
  const blocks = ['README.md', 'docs/library.md'].map((page) =>
    [...readFileSync(join(root, page), 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code).join('\n'),
  );
  const { run, compile } = host({ 'readme.ts': blocks[0], 'library.ts': blocks[1], 'README.md': 'Ship on Friday.\n' });
  expect(compile()).toMatchObject({ status: 0, stdout: '' });
  for (const name of ['readme.js', 'library.js']) {
    expect(run(process.execPath, name)).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/\S/) });
  }
});

test('outcomes of known tools are typed, and an undeclared capability does not compile', () => {
  const { compile } = host({
    'misuse.ts': `
      import { createRuntime, defineTool } from 'toolwarden';
      import * as z from 'zod';
      const peek = defineTool({
        name: 'peek', description: '', input: z.object({}),
        effects: () => [{ kind: 'files.read', path: 'a' }],
        async run(_, { files }) { await files.write('a', ''); return { data: { lines: 1 } }; },
      });
      const session = (await createRuntime({ tools: [peek] })).session();
      const [own, ours] = [await session.call('peek'), await session.call('workspace__writeFile')];
      if (own.status === 'succeeded') own.data.lines.toUpperCase();
      if (ours.status === 'succeeded') ours.data.created.toFixed();`,
  });
  expect(compile().stdout.match(/Property '\w+' does not exist on type '\w+'/g)).toEqual([
    "Property 'write' does not exist on type 'FileReader'",
    "Property 'toUpperCase' does not exist on type 'number'",
    "Property 'toFixed' does not exist on type 'boolean'",
  ]);
});
