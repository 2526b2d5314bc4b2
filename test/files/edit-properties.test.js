import { applyPatch } from 'diff';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { unifiedHunks } from '../../sandbox/files/unified-hunks.ts';
import { occurrences } from '../../src/tools/files/occurrences.ts';
import { openFiles, succeeded } from './open-files.js';

const textOf = (pieces, constraints) => fc.string({ unit: fc.constantFrom(...pieces), ...constraints });

async function editing() {
  const { call, workspace } = await openFiles();
  return async (content, tool, input) => {
    workspace.write({ 'a.txt': content });
    expect(await call(tool, { path: 'a.txt', ...input })).toMatchObject(succeeded);
    return workspace.bytes('a.txt');
  };
}

test('a replacement changes no byte outside its span, in any Unicode encoding', async () => {
  const edit = await editing();
  const around = textOf(['a', ' ', '\n', '\r\n', '\r', 'é', 'e\u0301', '😀', '\u0a0d', '\ufeff', '\ufffd', '’', '$&']);
  const encodings = fc.constantFrom('utf-8', 'utf-16le', 'utf-16be', 'utf-32be');
  await fc.assert(
    fc.asyncProperty(
      around,
      around,
      textOf(['b', '한', '😀', '$1']),
      encodings,
      async (head, tail, added, encoding) => {
        const file = (middle) => iconv.encode(`\ufeff${head}${middle}${tail}`, encoding);
        expect(await edit(file('OLD'), 'strReplace', { old_string: 'OLD', new_string: added })).toEqual(file(added));
      },
    ),
  );
});

test('a replacement changes no byte outside its span, among bytes that are not valid text', async () => {
  const edit = await editing();
  const noise = fc.uint8Array({ min: 0x20, maxLength: 30 });
  const encodings = fc.constantFrom(undefined, 'utf-8', 'cp949', 'shift_jis', 'windows-1252');
  await fc.assert(
    fc.asyncProperty(noise, noise, encodings, async (head, tail, encoding) => {
      const file = (middle) => Buffer.concat([Buffer.from('#'), head, Buffer.from(`\n${middle}`), tail]);
      const after = await edit(file('<OLD>'), 'strReplace', { old_string: '<OLD>', new_string: '<newer>', encoding });
      expect(after).toEqual(file('<newer>'));
    }),
    { numRuns: 300 },
  );
});

test('line edits give the lines that splicing an array gives', async () => {
  const edit = await editing();
  const lines = (maxLength) => fc.array(fc.constantFrom('', 'a', 'b'), { maxLength });
  const step = fc.record({ kept: lines(2), removed: lines(2), added: lines(2) });
  const changes = fc.array(
    step.filter(({ removed, added }) => removed.length + added.length > 0),
    { minLength: 1, maxLength: 4 },
  );
  await fc.assert(
    fc.asyncProperty(changes, fc.constantFrom('\n', '\r\n'), fc.boolean(), async (steps, lineEnd, finished) => {
      const [before, after] = [['top'], ['top']];
      const edits = steps.map(({ kept, removed, added }) => {
        const line = before.push(...kept) + 1;
        after.push(...kept, ...added);
        return { line, end_line: before.push(...removed), text: added.map((text) => `${text}\n`).join('') };
      });
      const content = before.join(lineEnd) + (finished || before.length === 1 || before.at(-1) === '' ? lineEnd : '');
      const result = String(await edit(content, 'editLines', { edits }));
      expect(result.replace(/\r?\n$/, '').split(lineEnd)).toEqual(after);
    }),
    { numRuns: 300 },
  );
});

test('every occurrence is found, overlapping or not', () => {
  fc.assert(
    fc.property(textOf('aab', { size: 'medium' }), textOf('aab', { minLength: 1, maxLength: 6 }), (text, needle) => {
      const expected = [...text].flatMap((_, at) => (text.startsWith(needle, at) ? [at] : []));
      expect([...occurrences(text, needle)]).toEqual(expected);
    }),
    { numRuns: 1000 },
  );
});

test('the diff that an approver sees turns the old text into the new', () => {
  const text = textOf(['a\n', 'b\n', 'c\n', '\n', '-', '+', '\\'], { size: 'medium' });
  fc.assert(
    fc.property(text, text, text, text, (old, shared, next, tail) => {
      const [before, after] = [old + shared + tail, next + shared + old];
      expect(applyPatch(before, `--- a\n+++ b\n${unifiedHunks(before, after)}`)).toBe(after);
    }),
    { numRuns: 500 },
  );
});
