import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { calculator } from './calculator.ts';

export const calculatorFamily = defineFamily({
  section: 'calculator',
  config: z.strictObject({ enabled: z.boolean().default(true).describe('Offer the calculator') }),
  tools: () => [calculator],
});
