import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FolderIndex } from '../../sandbox/process/protection/folder-index.ts';
import { scratch } from '../support/folders.js';

const isMarked = (path) => basename(path) === 'marked';

function indexOf(root, listed = []) {
  return new FolderIndex([root], {
    unlistable: (folder) => `unlistable ${folder}`,
    skips: () => false,
    inside(folder) {
      listed.push(folder);
      return (path) => (isMarked(path) ? path : undefined);
    },
  });
}

function walk(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return [...(isMarked(path) ? [path] : []), ...(entry.isDirectory() ? walk(path) : [])];
  });
}

const changes = {
  folder: (path) => mkdirSync(path, { recursive: true }),
  mark: (path) => {
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, 'marked'), '');
  },
  unmark: (path) => rmSync(join(path, 'marked')),
  remove: (path) => rmSync(path, { recursive: true }),
  rename: renameSync,
  link: symlinkSync,
  replace: (path, other) => {
    rmSync(other, { recursive: true });
    renameSync(path, other);
  },
};

test('after any changes to a tree, the index knows what a full walk would find', async () => {
  const path = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
  const change = fc.tuple(fc.constantFrom('mark', ...Object.keys(changes)), path, path);
  const rounds = fc.array(fc.array(change, { maxLength: 8 }), { minLength: 2, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(rounds, async (batches) => {
      const root = scratch();
      const index = indexOf(root);
      for (const batch of batches) {
        for (const [name, ...paths] of batch) {
          try {
            changes[name](...paths.map((relative) => join(root, relative)));
          } catch {
            // Many drawn changes are impossible, such as moving a folder into itself.
          }
        }
        expect((await index.marks()).sort()).toEqual(walk(root).sort());
      }
      index.close();
    }),
    { numRuns: 200 },
  );
});

test('only the folders that changed are listed again', async () => {
  const root = scratch();
  for (const name of ['a/a', 'a/b', 'b/a']) changes.folder(join(root, name));
  const listed = [];
  const index = indexOf(root, listed);
  await index.marks();
  listed.length = 0;
  changes.mark(join(root, 'a/b'));
  expect(await index.marks()).toEqual([join(root, 'a/b/marked')]);
  expect(listed).toEqual([join(root, 'a/b')]);
  index.close();
});

test('a change is found even if the kernel had no room left to announce it', async () => {
  const root = scratch();
  for (const name of ['busy/0', 'quiet']) changes.folder(join(root, name));
  const index = indexOf(root);
  await index.marks();
  for (let turn = 0; turn < 9000; turn += 1) renameSync(join(root, `busy/${turn}`), join(root, `busy/${turn + 1}`));
  changes.mark(join(root, 'quiet'));
  expect(await index.marks()).toEqual([join(root, 'quiet/marked')]);
  index.close();
});
