import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { referencePages } from '../../scripts/reference.js';

test('the reference pages say what the schemas say; if not, run `npm run reference`', async () => {
  const pages = await referencePages();
  const onDisk = Object.keys(pages).map((path) => [
    path,
    readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'),
  ]);
  expect(Object.fromEntries(onDisk)).toEqual(pages);
});
