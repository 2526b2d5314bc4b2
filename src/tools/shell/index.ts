import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { listProcesses, readProcessOutput, stopProcess } from './processes.ts';
import { runShell } from './run-shell.ts';

export const shellFamily = defineFamily({
  section: 'shell',
  config: z.strictObject({
    enabled: z.boolean().default(true).describe('Whether the agent can run commands.'),
    ...hostLists([]),
    env: z
      .array(z.string().regex(/^[A-Za-z_]\w*$/, 'Give the name of a variable, without a value'))
      .default([])
      .describe('Names of environment variables that commands get, beyond the built-in list.'),
    sandbox: z
      .enum(['auto', 'external'])
      .default('auto')
      .describe('"auto" uses bubblewrap or Seatbelt. "external" declares an outer container and uses neither.'),
  }),
  tools: () => [runShell, readProcessOutput, listProcesses, stopProcess],
});
