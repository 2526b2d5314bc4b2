import type { CommandReport, ProcessSummary } from '../../contract/shell.ts';

/** The output is left out: it is in the text, and the journal would hold it twice. */
export interface CommandData {
  exit_code?: number;
  processId?: string;
  moved_aside?: CommandReport['movedAside'];
}

export function dataOf({ exitCode, processId, movedAside }: Partial<CommandReport & ProcessSummary>): CommandData {
  return {
    ...(exitCode !== undefined && { exit_code: exitCode }),
    ...(processId !== undefined && { processId }),
    ...(movedAside?.length && { moved_aside: movedAside }),
  };
}

export function describeState({ processId, state, exitCode }: ProcessSummary): string {
  if (state === 'exited') return `${processId} ended with exit code ${exitCode}`;
  return state === 'running' ? `${processId} is running` : `${processId} was stopped`;
}
