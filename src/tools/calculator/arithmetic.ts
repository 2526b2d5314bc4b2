import type { Decimal } from 'decimal.js';
import { Approximate, Exact, refuse } from './numbers.ts';

export function sum(values: readonly Decimal.Value[]): Decimal {
  return values.reduce<Decimal>((total, value) => total.plus(value), new Exact(0));
}

export function product(values: readonly number[]): Decimal {
  return values.reduce((total, value) => total.times(value), new Exact(1));
}

export function difference(values: readonly number[]): Decimal {
  return sum(values.slice(0, 1)).minus(sum(values.slice(1)));
}

/** Divides once, by the product of the divisors, so that nothing is rounded on the way. */
export function quotient(values: readonly number[]): Decimal {
  const divisors = values.slice(1);
  if (divisors.includes(0)) refuse(`Division by zero: values[${values.indexOf(0, 1)}] is 0. Give a non-zero divisor.`);
  return product(values.slice(0, 1)).dividedBy(product(divisors));
}

export function power(a: number, b: number): Decimal {
  if (a === 0 && b < 0) refuse('Division by zero: 0 has no negative powers. Give a non-zero `a`.');
  if (a < 0 && !Number.isInteger(b)) {
    refuse('A fractional power is a root, and a negative number has no real root. Give an `a` of 0 or more.');
  }
  return (Number.isSafeInteger(b) ? Exact : Approximate).pow(a, b);
}

export function modulo(a: number, b: number): Decimal {
  if (b === 0) refuse('Modulo by zero is not defined. Give a non-zero `b`.');
  return Exact.mod(a, b);
}

export function percentageChange(a: number, b: number): Decimal {
  if (a === 0) refuse('A change from 0 has no percentage: it is a division by zero. Give a non-zero `a`.');
  return Exact.sub(b, a).times(100).dividedBy(Math.abs(a));
}

export function squareRoot(x: number): Decimal {
  if (x < 0) refuse('A negative number has no real square root. Give an `x` of 0 or more.');
  return Approximate.sqrt(x);
}

/** Without a base, the natural logarithm. */
export function logarithm(x: number, base?: number): Decimal {
  if (x <= 0) refuse('Only a positive number has a logarithm. Give an `x` above 0.');
  if (base === undefined) return Approximate.ln(x);
  if (base <= 0 || base === 1) refuse('The base of a logarithm must be positive and not 1. Give another `base`.');
  return Approximate.log(x, base);
}

export function factorial(x: number): Decimal {
  if (!Number.isInteger(x) || x < 0 || x > 170) refuse('Factorial takes a non-negative integer `x` of at most 170.');
  return product(Array.from({ length: x }, (_, index) => index + 1));
}

export function round(x: number, decimals: number): Decimal {
  return new Exact(x).toNearest(`1e${-decimals}`);
}

export function clamp(x: number, min: number, max: number): Decimal {
  if (min > max) refuse('`min_val` is above `max_val`. Swap them.');
  return Exact.clamp(x, min, max);
}
