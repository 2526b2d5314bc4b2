import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { calculator } from '../../src/tools/calculator/calculator.ts';

const folder = new URL('../../../shared/data/nist/', import.meta.url);
const sets = ['Lew', 'Lottery', 'Mavro', 'Michelso', 'NumAcc1', 'NumAcc2', 'NumAcc3', 'NumAcc4', 'PiDigits'];

test.for(sets)("the mean and deviation of NIST's %s match all 15 certified digits", async (name, { skip }) => {
  skip(!existsSync(folder), 'the NIST data sets are not in ../shared/data/nist');
  const text = readFileSync(new URL(`${name}.txt`, folder), 'utf8');
  const values = text.match(/^ *-?[\d.]+ *$/gm).map(Number);
  const certified = (label) => Number(label.exec(text)[1]);
  const computed = async (name) => {
    const { data } = await calculator.run(calculator.input.parse({ function: name, values, sample: true }));
    return Number(Number(data.result).toPrecision(15));
  };

  expect(await computed('average')).toBe(certified(/^(?:Sample Mean +ybar:|mean *=) *(\S+)/m));
  expect(await computed('stdev')).toBe(certified(/^(?:Sample Standard Deviation.* s:|standardDeviation *=) *(\S+)/m));
});
