import * as z from 'zod';
import { Failure } from '../../contract/failure.ts';
import { hostName } from '../../contract/hosts.ts';
import { describeOutput } from '../../contract/shell.ts';
import { defineTool } from '../../contract/tool.ts';
import { type CommandData, dataOf } from './report.ts';

export const runShell = defineTool({
  name: 'workspace__runShell',
  description:
    'Run a bash command in a sandbox: only the workspace, $HOME and /tmp are writable, with no stdin. ' +
    'It reaches only allowed hosts, through a preset HTTP proxy. Each call is a new shell.',
  input: z.strictObject({
    command: z
      .string()
      .min(1)
      .refine((command) => !command.includes('\0'), 'A command cannot hold a NUL character'),
    cwd: z.string().default('.').describe('Folder, relative to the workspace'),
    timeout: z.number().positive().max(86_400).default(120).describe('Seconds'),
    async: z.boolean().optional().describe('Return a processId at once and keep running, with no timeout'),
    network: z.array(hostName).optional().describe('Extra hosts to ask for, for this command only'),
  }),
  effects: ({ command, cwd, network = [] }) => [
    { kind: 'shell.run', command, path: cwd },
    ...network.map((host) => ({ kind: 'shell.host' as const, host })),
  ],
  timeout: ({ timeout }) => timeout,
  async run({ command, async }, { shell }): Promise<{ text: string; data: CommandData }> {
    if (async) {
      const { processId } = await shell.start(command);
      return { text: `Started ${processId}. Read it with workspace__readProcessOutput.`, data: { processId } };
    }
    const finished = await shell.run(command);
    const output = describeOutput(finished);
    const data = dataOf(finished);
    if (finished.exitCode !== 0) {
      throw new Failure('nonzero_exit', `The command ended with exit code ${finished.exitCode}.`, { output, data });
    }
    return { text: `${output}\n[exit code 0]`.replace(/^\n/, ''), data };
  },
});
