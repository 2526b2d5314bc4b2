import * as z from 'zod';
import type { Family } from '../../contract/tool.ts';
import { calculator } from './calculator.ts';

export const calculatorFamily = {
  section: 'calculator',
  config: z.strictObject({ enabled: z.boolean().default(true).describe('Offer the calculator') }),
  tools: [calculator],
} as const satisfies Family;
