import { codeOf } from '../../../src/contract/failure.ts';
import type { TaskContext } from '../../workers/task.ts';
import { type OpenFile, openFile } from '../source.ts';
import { checkEngine } from './query.ts';
import { firstDescriptor, ripgrep } from './ripgrep.ts';

export interface OpenedReport {
  /** What ripgrep printed for each file, a line at a time and without the name. */
  lines: Map<string, string[]>;
  incomplete: boolean;
}

/** Short of the 256 descriptors that macOS allows a process by default. */
const batchSize = 128;

/**
 * Searches files that we opened ourselves. ripgrep opens by name, so a link swapped in during its walk could lead it
 * out of the fence; no line reaches a caller that way.
 */
export async function searchOpened(paths: string[], flags: string[], context: TaskContext): Promise<OpenedReport> {
  const report: OpenedReport = { lines: new Map(), incomplete: false };
  for (let start = 0; start < paths.length; start += batchSize) {
    const batch: { file: OpenFile; lines: string[] }[] = [];
    try {
      for (const path of paths.slice(start, start + batchSize)) {
        const file = tryOpen(path);
        const lines: string[] = [];
        report.lines.set(path, lines);
        if (file) batch.push({ file, lines });
        else report.incomplete = true;
      }
      if (await searchBatch(batch, flags, context)) report.incomplete = true;
    } finally {
      for (const { file } of batch) file.close();
    }
  }
  return report;
}

/** Fills in `lines`, and says whether any file could not be read. */
async function searchBatch(batch: { file: OpenFile; lines: string[] }[], flags: string[], context: TaskContext) {
  if (batch.length === 0) return false;
  const over = batch.map(({ file }) => file.descriptor);
  const { output, complaint, troubled } = await ripgrep({ flags: ['--text', '--no-mmap', ...flags], over }, context);
  checkEngine(complaint);
  for (const [, descriptor, line = ''] of output.matchAll(/\/dev\/fd\/(\d+)\0([^\n]*)\n/g)) {
    batch[Number(descriptor) - firstDescriptor]?.lines.push(line);
  }
  return troubled;
}

function tryOpen(path: string): OpenFile | undefined {
  try {
    return openFile(path);
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}
