import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeptOutput } from '../../sandbox/process/running/kept-output.ts';

const text = fc.string({ unit: fc.constantFrom('a', '\n', 'é', '완', '😀'), maxLength: 300, size: 'max' });
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function* chunksOf(written, sizes) {
  const bytes = Buffer.from(written);
  for (let at = 0, turn = 0; at < bytes.length; turn += 1) {
    const size = sizes[turn % sizes.length];
    yield bytes.subarray(at, at + size);
    at += size;
  }
}

test('however output is cut into writes and reads, the reads add up to it', () => {
  fc.assert(
    fc.property(text, cuts, (written, sizes) => {
      const output = new KeptOutput();
      let read = '';
      for (const chunk of chunksOf(written, sizes)) {
        output.add(chunk);
        read += output.take(false);
      }
      expect(read + output.take(true)).toBe(written);
    }),
  );
});

test('long output keeps a true head and tail of whole characters, and counts the rest', () => {
  const limit = 16;
  const long = text.filter((written) => Buffer.byteLength(written) > 2 * limit);
  fc.assert(
    fc.property(long, cuts, (written, sizes) => {
      const output = new KeptOutput(limit);
      for (const chunk of chunksOf(written, sizes)) output.add(chunk);
      const [head, dropped, tail] = output.take(true).split(/\n\[… (\d+) bytes .*\]\n/);
      expect([written.startsWith(head), written.endsWith(tail)]).toEqual([true, true]);
      for (const part of [head, tail]) expect(limit - Buffer.byteLength(part)).toBeOneOf([0, 1, 2, 3]);
      expect(Number(dropped)).toBe(Buffer.byteLength(written) - 2 * limit);
    }),
  );
});
