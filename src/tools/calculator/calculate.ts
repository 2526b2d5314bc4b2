import type { Decimal } from 'decimal.js';
import { Failure } from '../../contract/failure.ts';
import * as arithmetic from './arithmetic.ts';
import type { Input } from './input.ts';
import { Approximate, Exact, present } from './numbers.ts';
import * as statistics from './statistics.ts';

type Operands = Required<Input>;

const functions: Record<Input['function'], (operands: Operands) => Decimal | number[]> = {
  add: ({ values }) => arithmetic.sum(values),
  subtract: ({ values }) => arithmetic.difference(values),
  multiply: ({ values }) => arithmetic.product(values),
  divide: ({ values }) => arithmetic.quotient(values),
  pow: ({ a, b }) => arithmetic.power(a, b),
  modulo: ({ a, b }) => arithmetic.modulo(a, b),
  percentage_change: ({ a, b }) => arithmetic.percentageChange(a, b),
  sqrt: ({ x }) => arithmetic.squareRoot(x),
  abs: ({ x }) => Exact.abs(x),
  exp: ({ x }) => Approximate.exp(x),
  ln: ({ x }) => arithmetic.logarithm(x),
  log: ({ x, base }) => arithmetic.logarithm(x, base),
  factorial: ({ x }) => arithmetic.factorial(x),
  round: ({ x, decimals }) => arithmetic.round(x, decimals),
  clamp: ({ x, min_val, max_val }) => arithmetic.clamp(x, min_val, max_val),
  sum: ({ values }) => arithmetic.sum(values),
  average: ({ values }) => statistics.average(values),
  count: ({ values }) => new Exact(values.length),
  min: ({ values }) => statistics.percentile(values, 0),
  max: ({ values }) => statistics.percentile(values, 100),
  range: ({ values }) => statistics.percentile(values, 100).minus(statistics.percentile(values, 0)),
  median: ({ values }) => statistics.percentile(values, 50),
  mode: ({ values }) => statistics.modes(values),
  variance: ({ values, sample }) => statistics.variance(values, sample),
  stdev: ({ values, sample }) => statistics.deviation(values, sample),
  percentile: ({ values, p }) => statistics.percentile(values, p),
};

/** Reading an operand that was not given fails, so what a function takes is stated once, in its parameters. */
function operandsOf(input: Input): Operands {
  return new Proxy(input as Operands, {
    get(_, name: keyof Input) {
      const operand = input[name];
      if (operand === undefined) throw new Failure('invalid_input', `${input.function} needs \`${name}\`.`);
      if (Array.isArray(operand) && operand.length === 0) {
        throw new Failure('invalid_input', `\`${name}\` is an empty list. Give at least one number.`);
      }
      return operand;
    },
  });
}

export function calculate(input: Input): number | string | number[] {
  const result = functions[input.function](operandsOf(input));
  return Array.isArray(result) ? result : present(result);
}
