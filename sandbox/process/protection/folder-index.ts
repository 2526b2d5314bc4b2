import { lstatSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { codeOf } from '../../../src/contract/failure.ts';
import { FolderWatches } from './folder-watches.ts';
import { type EntryType, entriesOf, onDisk, statsOf } from './raw-path.ts';

export interface Classifier<Mark> {
  /** Whether to leave a folder unlisted. */
  skips(folder: string): boolean;
  /** Judges the entries of one folder, which holds these names. */
  inside(folder: string, names: readonly string[]): (path: string, type: EntryType) => Mark | undefined;
  /** For a folder that is there but cannot be listed. */
  unlistable(folder: string): Mark;
}

interface Listing {
  inode?: number;
  /** Absent if the folder changed so lately that another change could leave the same time. */
  changedAt?: number;
  folders: string[];
}

const coarsestClockMs = 2000;
const longestTurnMs = 8;

/**
 * Knows the marked entries under some roots without walking them each time. A folder is listed again when a watch says
 * that it changed or, where it has no watch, when its change time says so. One `marks()` may run at a time.
 */
export class FolderIndex<Mark> {
  readonly #roots: readonly string[];
  readonly #classifier: Classifier<Mark>;
  readonly #watches = new FolderWatches();
  readonly #listings = new Map<string, Listing>();
  readonly #unwatched = new Set<string>();
  readonly #marks = new Map<string, Mark[]>();
  #closed = false;

  constructor(roots: readonly string[], classifier: Classifier<Mark>) {
    this.#roots = roots;
    this.#classifier = classifier;
  }

  /** Takes in every change that was made before the call. */
  async marks(): Promise<Mark[]> {
    const { changed, complete } = await this.#watches.collect();
    const doubtful = complete ? this.#unwatched : this.#listings.keys();
    const known = [...new Set([...changed, ...doubtful])].sort((a, b) => b.length - a.length);
    // Parents come off the stack first, so that nothing is listed through a folder that has become a link.
    const stack = [...known, ...this.#roots.filter((root) => !this.#listings.has(root))];
    for (const root of stack.slice(known.length)) this.#listings.set(root, { folders: [] });

    let turnBegan = performance.now();
    for (let folder = stack.pop(); folder !== undefined && !this.#closed; folder = stack.pop()) {
      const listing = this.#listings.get(folder);
      if (listing && (changed.has(folder) || isStale(folder, listing))) this.#list(folder, listing, stack);
      if (performance.now() - turnBegan < longestTurnMs) continue;
      await nextTurn();
      turnBegan = performance.now();
    }
    return [...this.#marks.values()].flat();
  }

  close(): void {
    this.#closed = true;
    for (const root of this.#roots) this.#forget(root);
  }

  #list(folder: string, before: Listing, stack: string[]): void {
    const { listing, marks } = this.#read(folder);
    const kept = new Set(listing.inode === before.inode ? listing.folders : []);
    for (const child of before.folders) if (!kept.has(child)) this.#forget(child);
    for (const child of listing.folders) {
      if (this.#listings.has(child)) continue;
      this.#listings.set(child, { folders: [] });
      stack.push(child);
    }
    this.#listings.set(folder, listing);
    if (marks.length > 0) this.#marks.set(folder, marks);
    else this.#marks.delete(folder);
  }

  #read(folder: string): { listing: Listing; marks: Mark[] } {
    const listing: Listing = { folders: [] };
    const marks: Mark[] = [];
    this.#unwatched.add(folder);
    try {
      const stats = lstatSync(onDisk(folder));
      if (this.#classifier.skips(folder) || !stats.isDirectory()) return { listing, marks };
      const watched = this.#watches.add(folder, stats.dev);
      const entries = entriesOf(folder);
      const judge = this.#classifier.inside(
        folder,
        entries.map(({ name }) => name),
      );
      for (const { name, type } of entries) {
        const path = folder === '/' ? `/${name}` : `${folder}/${name}`;
        const mark = judge(path, type);
        if (mark) marks.push(mark);
        if (type === 'folder') listing.folders.push(path);
      }
      // Names can be read from a folder that may not be entered, but nothing can be done with them.
      if (marks.length + listing.folders.length > 0) lstatSync(onDisk(`${folder}/.`));
      if (watched) this.#unwatched.delete(folder);
      return { listing: { ...listing, inode: stats.ino, changedAt: settledTime(stats) }, marks };
    } catch (error) {
      const gone = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
      return { listing: { folders: [] }, marks: gone ? [] : [this.#classifier.unlistable(folder)] };
    }
  }

  #forget(folder: string): void {
    for (const child of this.#listings.get(folder)?.folders ?? []) this.#forget(child);
    this.#watches.remove(folder);
    this.#listings.delete(folder);
    this.#unwatched.delete(folder);
    this.#marks.delete(folder);
  }
}

function isStale(folder: string, { inode, changedAt }: Listing): boolean {
  if (changedAt === undefined) return true;
  const stats = statsOf(folder);
  return stats?.ctimeMs !== changedAt || stats.ino !== inode;
}

function settledTime({ ctimeMs }: Stats): number | undefined {
  return Date.now() - ctimeMs > coarsestClockMs ? ctimeMs : undefined;
}
