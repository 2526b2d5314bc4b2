import * as z from 'zod';
import { describeOutput, type ProcessReport } from '../../contract/shell.ts';
import { defineTool } from '../../contract/tool.ts';
import { dataOf, describeState } from './report.ts';

const effects = () => [{ kind: 'shell.processes' as const }];

export const readProcessOutput = defineTool({
  name: 'workspace__readProcessOutput',
  description: "Read a background process's state and its output since the last read.",
  input: z.strictObject({
    processId: z.string(),
    wait: z.number().min(0).max(3600).default(0).describe('Seconds to wait for new output or the end'),
  }),
  effects,
  timeout: ({ wait }) => wait + 30,
  run: async ({ processId, wait }, { processes }) => resultOf(await processes.read(processId, { wait })),
});

export const listProcesses = defineTool({
  name: 'workspace__listProcesses',
  description: "List this session's background processes.",
  input: z.strictObject({}),
  effects,
  async run(_, { processes }) {
    const all = (await processes.list()).map((entry) => ({ ...entry, command: abridged(entry.command) }));
    return {
      text: all.map((entry) => `${describeState(entry)}: ${entry.command}`).join('\n') || 'No background processes.',
      data: { processes: all.map((entry) => ({ ...dataOf(entry), state: entry.state, command: entry.command })) },
    };
  },
});

export const stopProcess = defineTool({
  name: 'workspace__stopProcess',
  description: 'Stop a background process and all that it started.',
  input: z.strictObject({ processId: z.string() }),
  effects,
  run: async ({ processId }, { processes }) => resultOf(await processes.stop(processId)),
});

function resultOf(report: ProcessReport) {
  return {
    text: `[${describeState(report)}]\n${describeOutput(report) || '[no new output]'}`,
    data: { ...dataOf(report), state: report.state },
  };
}

function abridged(command: string): string {
  const start = /^.{0,200}/u.exec(command)?.[0] ?? '';
  return start === command ? command : `${start}…`;
}
