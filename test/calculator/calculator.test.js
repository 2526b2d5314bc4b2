import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../src/contract/failure.ts';
import { calculator } from '../../src/tools/calculator/calculator.ts';

const calculate = (name, operands) => calculator.run(calculator.input.parse({ function: name, ...operands }));
const resultOf = async (name, operands) => (await calculate(name, operands)).data.result;
const anyNumber = fc.double({ noNaN: true, noDefaultInfinity: true });

describe('the result is the one a person gets on paper', () => {
  test.each([
    ['add', { values: [0.1, 0.2] }, '0.3'],
    ['add', { values: [1e308, 5e-324, -1e308] }, '5e-324'],
    ['subtract', { values: [1, 0.9, 0.05] }, '0.05'],
    ['multiply', { values: [1.1, 1.1, -1] }, '-1.21'],
    ['multiply', { values: [0, -1] }, '0'],
    ['multiply', { values: [1e200, 1e200, 1e-300] }, '1e+100'],
    ['divide', { values: [100, 5, 8] }, '2.5'],
    ['divide', { values: [0, 5] }, '0'],
    ['divide', { values: [1, 3] }, '0.3333333333333333'],
    ['pow', { a: 1.1, b: 2 }, '1.21'],
    ['pow', { a: -2, b: -3 }, '-0.125'],
    ['pow', { a: 81, b: 0.25 }, '3'],
    ['pow', { a: 0, b: 0 }, '1'],
    ['modulo', { a: -7, b: 3 }, '-1'],
    ['modulo', { a: 7, b: -3 }, '1'],
    ['modulo', { a: 0.3, b: 0.1 }, '0'],
    ['percentage_change', { a: 80, b: 100 }, '25'],
    ['percentage_change', { a: -50, b: -25 }, '50'],
    ['sqrt', { x: 0.09 }, '0.3'],
    ['sqrt', { x: 2 }, '1.4142135623730951'],
    ['abs', { x: -2.5 }, '2.5'],
    ['exp', { x: 1 }, '2.718281828459045'],
    ['exp', { x: 100 }, '2.6881171418161356e+43'],
    ['ln', { x: 1 }, '0'],
    ['log', { x: 1000 }, '3'],
    ['log', { x: 125, base: 5 }, '3'],
    ['log', { x: 8, base: 0.5 }, '-3'],
    ['factorial', { x: 0 }, '1'],
    ['round', { x: 8.345, decimals: 2 }, '8.35'],
    ['round', { x: 1.005, decimals: 2 }, '1.01'],
    ['round', { x: -6.5 }, '-7'],
    ['round', { x: 2.5 }, '3'],
    ['round', { x: -0.4 }, '0'],
    ['round', { x: 1250, decimals: -2 }, '1300'],
    ['clamp', { x: 15, min_val: 0, max_val: 10 }, '10'],
    ['clamp', { x: -1, min_val: 0, max_val: 10 }, '0'],
    ['sum', { values: Array(10).fill(0.1) }, '1'],
    ['average', { values: [0.1, 0.2] }, '0.15'],
    ['count', { values: [7, 7, 7] }, '3'],
    ['min', { values: [10, 9, -2] }, '-2'],
    ['max', { values: [10, 9, -2] }, '10'],
    ['range', { values: [0.3, 0.1] }, '0.2'],
    ['median', { values: [10, 9, 100] }, '10'],
    ['median', { values: [4, 1, 3, 2] }, '2.5'],
    ['mode', { values: [10, 2, 10, 2, 5] }, '2, 10'],
    ['variance', { values: [2, 4, 4, 4, 5, 5, 7, 9] }, '4'],
    ['variance', { values: [1, 2, 3], sample: true }, '1'],
    ['stdev', { values: [2, 4, 4, 4, 5, 5, 7, 9] }, '2'],
    ['percentile', { values: [15, 20, 35, 40, 50], p: 40 }, '29'],
    ['percentile', { values: [1, 2], p: 100 }, '2'],
  ])('%s of %j is %s', async (name, operands, text) => {
    const result = name === 'mode' ? text.split(', ').map(Number) : Number(text);
    expect(await calculate(name, operands)).toEqual({ text, data: { result } });
  });
});

test('a result that no JSON number holds is given as its digits', async () => {
  expect(await resultOf('pow', { a: 2, b: 100 })).toBe(String(2n ** 100n));
  expect(await resultOf('add', { values: [1e15, 0.001] })).toBe('1000000000000000.001');
  expect(await resultOf('exp', { x: -1000 })).toBe('5.075958897549457e-435');
});

test('every factorial up to 170 has its exact digits', async () => {
  for (let x = 1, exact = 1n; x <= 170; exact *= BigInt(++x)) {
    expect((await calculate('factorial', { x })).text).toBe(String(exact));
  }
});

describe('what has no answer is an error that says why', () => {
  test.each([
    ['divide', { values: [1, 2, 0] }, /Division by zero: values\[2\]/],
    ['modulo', { a: 1, b: 0 }, /by zero/],
    ['percentage_change', { a: 0, b: 1 }, /by zero/],
    ['pow', { a: 0, b: -1 }, /by zero/],
    ['pow', { a: -8, b: 0.5 }, /negative/],
    ['pow', { a: 10, b: 309 }, /Overflow/],
    ['pow', { a: 9, b: 9e15 }, /Overflow/],
    ['exp', { x: 1e300 }, /Overflow/],
    ['multiply', { values: [1e308, 10] }, /Overflow/],
    ['sqrt', { x: -1 }, /negative/],
    ['ln', { x: 0 }, /positive/],
    ['log', { x: 5, base: 1 }, /base/],
    ['factorial', { x: 1.5 }, /integer/],
    ['factorial', { x: -1 }, /non-negative/],
    ['factorial', { x: 171 }, /170/],
    ['average', { values: [] }, /empty/],
    ['stdev', { values: [1], sample: true }, /two values/],
    ['clamp', { x: 1, min_val: 2, max_val: 0 }, /min_val/],
    ['add', { a: 1, b: 2 }, /add needs `values`/],
    ['percentile', { values: [1] }, /percentile needs `p`/],
  ])('%s of %j', async (name, operands, message) => {
    await expect(calculate(name, operands)).rejects.toThrow(message);
  });
});

test('any function of any numbers gives a number or a clear failure, never NaN or Infinity', async () => {
  const number = fc.oneof(anyNumber, fc.integer({ min: -200, max: 200 }));
  const operands = fc.record({
    ...Object.fromEntries(['a', 'b', 'x', 'base', 'min_val', 'max_val'].map((name) => [name, number])),
    values: fc.array(number),
    decimals: fc.integer({ min: -400, max: 400 }),
    p: fc.double({ min: 0, max: 100, noNaN: true }),
    sample: fc.boolean(),
  });
  const names = fc.constantFrom(...calculator.input.shape.function.options);
  const property = fc.asyncProperty(names, operands, async (name, given) => {
    const outcome = await calculate(name, given).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(Failure);
    else expect(outcome.text).toMatch(/^(-?\d+(\.\d+)?(e[+-]\d+)?(, |$))+$/);
  });
  await fc.assert(property, { numRuns: 2000 });
});

test('amounts of money add up to the cent', async () => {
  const property = fc.asyncProperty(fc.array(fc.integer(), { minLength: 1 }), async (cents) => {
    const total = cents.reduce((sum, amount) => sum + amount);
    expect(await resultOf('sum', { values: cents.map((amount) => amount / 100) })).toBe(total / 100);
  });
  await fc.assert(property);
});

test('a list too long to work out at once is refused', () => {
  expect(calculator.input.safeParse({ function: 'sum', values: Array(50_001).fill(1) }).success).toBe(false);
});
