import { Decimal } from 'decimal.js';
import { Failure } from '../../contract/failure.ts';

/** Wide enough to add the largest and the smallest JSON number without losing a digit. */
export const Exact = Decimal.clone({ precision: 700, rounding: Decimal.ROUND_HALF_UP, modulo: Decimal.ROUND_DOWN });

/** For roots, logarithms and exponentials, whose cost grows steeply with their digits. */
export const Approximate = Decimal.clone({ precision: 40 });

/** A longer fraction is taken to be one that does not end. */
const longestFraction = 40;
const smallestNormal = 2 ** -1022;

export function refuse(message: string): never {
  throw new Failure('math_error', message);
}

/** A number where one holds the result, and otherwise its digits, so that JSON rounds nothing behind our back. */
export function present(result: Decimal): number | string {
  const nearest = result.toNumber();
  if (!Number.isFinite(nearest)) refuse('Overflow: the result is beyond ±1.8e308. Work with its logarithm instead.');
  if (result.isZero()) return 0;
  if (result.equals(nearest)) return nearest;

  const exact = result.constructor === Exact;
  if (exact && result.isInteger()) return result.toFixed();
  if (exact && result.precision() <= longestFraction) return result.toString();
  return Math.abs(nearest) < smallestNormal ? result.toSignificantDigits(16).toString() : nearest;
}
