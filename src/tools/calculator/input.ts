import * as z from 'zod';

const number = (description: string) => z.number().optional().describe(description);

export const input = z.strictObject({
  function: z.enum([
    ...(['add', 'subtract', 'multiply', 'divide', 'pow', 'modulo', 'percentage_change'] as const),
    ...(['sqrt', 'abs', 'exp', 'ln', 'log', 'factorial', 'round', 'clamp'] as const),
    ...(['sum', 'average', 'count', 'min', 'max', 'range', 'median', 'mode'] as const),
    ...(['variance', 'stdev', 'percentile'] as const),
  ]),
  // The work runs on the runtime's own thread, so the longest list must take well under a second.
  values: z.array(z.number()).max(50_000).optional().describe('For add, subtract, multiply, divide and statistics'),
  a: number('For pow, modulo, percentage_change (from a to b)'),
  b: number('The second operand'),
  x: number('For sqrt, abs, exp, ln, log, factorial, round, clamp'),
  base: z.number().default(10).describe('For log'),
  decimals: z.int().min(-400).max(400).default(0).describe('For round'),
  p: z.number().min(0).max(100).optional().describe('For percentile'),
  min_val: number('For clamp'),
  max_val: number('For clamp'),
  sample: z.boolean().default(false).describe('Sample, not population, variance or stdev'),
});

export type Input = z.output<typeof input>;
