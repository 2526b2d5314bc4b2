import * as z from 'zod';

/** What every side's tool is made from. Its answer depends on its input only so that a result can be checked. */
export const emptyTool = {
  description: 'Do nothing.',
  schema: z.strictObject({ serial: z.number() }),
  answer: ({ serial }) => `done ${serial}`,
};
