import { type Dirent, lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { FolderEntry, Page, Paging } from '../../src/contract/files.ts';
import type { Fence } from '../../src/policy/fence.ts';
import { boundsOf, pageOf } from './page.ts';
import { type PinnedFolder, pinFolder } from './pinned-folder.ts';

export async function listFolder(path: string, paging: Paging, fence: Fence): Promise<Page<FolderEntry>> {
  const folder = pinFolder(path);
  try {
    const entries = (await readdir(folder.at('.'), { withFileTypes: true }))
      .filter(({ name }) => !fence.hides(join(path, name)))
      .sort((one, other) => (one.name < other.name ? -1 : 1));
    const items = entries.slice(...boundsOf(paging, entries.length)).map((entry) => describe(entry, folder));
    return pageOf(items, paging, entries.length);
  } finally {
    folder.close();
  }
}

function describe(entry: Dirent, folder: PinnedFolder): FolderEntry {
  const { name } = entry;
  if (entry.isDirectory()) return { name, type: 'folder' };
  if (!entry.isFile()) return { name, type: entry.isSymbolicLink() ? 'link' : 'other' };
  const stats = lstatSync(folder.at(name), { throwIfNoEntry: false });
  return { name, type: 'file', ...(stats && { size: stats.size }) };
}
