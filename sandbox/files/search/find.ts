import { lstatSync } from 'node:fs';
import type { NameSearch, Page } from '../../../src/contract/files.ts';
import { boundsOf, pageOf } from '../page.ts';
import { atEntry, pinFolder } from '../pinned-folder.ts';
import { admit, listAll, type Walk } from './walk.ts';

export async function find(search: Walk, paging: NameSearch): Promise<Page<string>> {
  pinFolder(search.folder).close();
  const { printed, incomplete } = await listAll(search);
  const paths = printed.flatMap((path) => admit(search, path) ?? []).sort();
  const listed = paths.slice(...boundsOf(paging, paths.length));
  const items = listed.filter(isReallyThere).map(search.fence.show);
  return pageOf(items, paging, paths.length, incomplete || items.length < listed.length);
}

/** A link swapped in during the walk could have led ripgrep to names outside the fence. */
function isReallyThere(path: string): boolean {
  try {
    return atEntry(path, (entry) => lstatSync(entry).isFile());
  } catch {
    return false;
  }
}
