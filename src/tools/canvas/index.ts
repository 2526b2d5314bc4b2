import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { enabled } from '../../contract/web-settings.ts';
import { canvas } from './canvas.ts';

export const canvasFamily = defineFamily({
  section: 'canvas',
  config: z.strictObject({ enabled: enabled(true, 'canvas') }),
  tools: () => [canvas],
});
