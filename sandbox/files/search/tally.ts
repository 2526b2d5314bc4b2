import { Failure } from '../../../src/contract/failure.ts';
import type { TaskContext } from '../../workers/task.ts';
import { headLength, isBinary } from '../codec.ts';
import { openFile } from '../source.ts';
import { searchOpened } from './opened-search.ts';
import { badQuery, needsBacktracking } from './query.ts';
import { ripgrep } from './ripgrep.ts';
import { admit, listFiles, type Walk, walk } from './walk.ts';

/** How many lines match in each file, in path order. Counting first keeps a query with a million hits cheap. */
export interface Tally {
  counts: { path: string; count: number }[];
  /** The flags that gave these counts. */
  flags: string[];
  incomplete: boolean;
}

export async function tallyFolder(search: Walk, flags: string[]): Promise<Tally> {
  const { output, complaint, troubled } = await walk(search, [...flags, '--count']);
  if (needsBacktracking(complaint)) return tallyByBacktracking(search, [...flags, '--pcre2']);
  if (complaint) throw badQuery(complaint);

  const counts = [...output.matchAll(/([^\0]+)\0(\d+)\r?\n/gy)].flatMap(([, printed = '', count]) => {
    const path = admit(search, printed);
    return path === undefined || search.fence.guards(path) ? [] : [{ path, count: Number(count) }];
  });
  return { counts: counts.sort((one, other) => (one.path < other.path ? -1 : 1)), flags, incomplete: troubled };
}

/** The policy has judged this very file, so it is searched even if it is guarded or ignored. */
export function tallyFile(path: string, flags: string[], context: TaskContext): Promise<Tally> {
  const file = openFile(path);
  try {
    if (isBinary(file.read(0, headLength))) {
      throw new Failure('binary_file', 'This is a binary file, which has no lines. Use a shell command to search it.');
    }
  } finally {
    file.close();
  }
  return tallyOpened([path], [...flags, '--engine=auto'], context);
}

/** How long this engine takes depends on what a file holds, so it never runs over one that the caller may not read. */
async function tallyByBacktracking(search: Walk, flags: string[]): Promise<Tally> {
  const { complaint } = await ripgrep({ flags: [...flags, '--max-depth=0'], over: search.folder }, search.context);
  if (complaint) throw badQuery(complaint);
  const { paths, incomplete } = await listFiles(search);
  const readable = paths.filter((path) => !search.fence.guards(path));
  const tally = await tallyOpened(readable, flags, search.context);
  return { ...tally, incomplete: incomplete || tally.incomplete };
}

async function tallyOpened(paths: string[], flags: string[], context: TaskContext): Promise<Tally> {
  const { lines, incomplete } = await searchOpened(paths, [...flags, '--count'], context);
  const counts = [...lines].flatMap(([path, [count]]) => (count ? [{ path, count: Number(count) }] : []));
  return { counts, flags, incomplete };
}
