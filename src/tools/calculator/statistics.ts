import type { Decimal } from 'decimal.js';
import { sum } from './arithmetic.ts';
import { Approximate, Exact, refuse } from './numbers.ts';

const ascending = (a: number, b: number) => a - b;

export function average(values: readonly number[]): Decimal {
  return sum(values).dividedBy(values.length);
}

/** Interpolates between the two nearest ranks, as NumPy and spreadsheets do. */
export function percentile(values: readonly number[], p: number): Decimal {
  const rank = Exact.mul(p, values.length - 1).dividedBy(100);
  const index = rank.floor().toNumber();
  const [below = 0, above = below] = values.toSorted(ascending).slice(index, index + 2);
  return Exact.sub(above, below).times(rank.minus(index)).plus(below);
}

export function modes(values: readonly number[]): number[] {
  const counts = new Map<number, number>();
  let highest = 0;
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    highest = Math.max(highest, count);
  }
  return [...counts.keys()].filter((value) => counts.get(value) === highest).sort(ascending);
}

/** The one-pass formula cancels badly in floating point, but here its sums are exact and only the last step rounds. */
export function variance(values: readonly number[], sample: boolean): Decimal {
  const count = values.length;
  if (sample && count < 2) refuse('A sample needs at least two values. Give more, or leave `sample` out.');
  const squares = sum(values.map((value) => Exact.mul(value, value)));
  const spread = squares.times(count).minus(sum(values).pow(2));
  return spread.dividedBy(count * (sample ? count - 1 : count));
}

export function deviation(values: readonly number[], sample: boolean): Decimal {
  return Approximate.sqrt(variance(values, sample));
}
