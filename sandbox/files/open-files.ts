import type { Preview } from '../../src/contract/approval.ts';
import type { CallScope } from '../../src/contract/capabilities.ts';
import { Failure } from '../../src/contract/failure.ts';
import type { FileReader, FileWriter } from '../../src/contract/files.ts';
import type { Fence } from '../../src/policy/fence.ts';
import type { Workers } from '../workers/open-workers.ts';

export interface Files {
  grant(scope: CallScope): FileReader & FileWriter;
  rehearse(scope: CallScope): { files: FileReader & FileWriter; preview(): Promise<Preview> };
}

export function openFiles(_: { fence: Fence; workers: Workers }): Files {
  const refuse = () => {
    throw new Failure('unavailable', 'File access is not built yet.');
  };
  return { grant: refuse, rehearse: refuse };
}
