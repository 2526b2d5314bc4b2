import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { onDisk } from './raw-path.ts';

/** ext, XFS, Btrfs, tmpfs, overlay, ZFS, F2FS and bcachefs. A shared or remote file system can change unannounced. */
const localFileSystems = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e];

/**
 * Hears which folders have changed, where that is certain: inotify queues an event before the call that caused it
 * returns. Other systems report late, so nothing is watched there.
 */
export class FolderWatches {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #localDevices = new Map<number, boolean>();
  // The user's editor draws on the same allowance.
  readonly #mostWatches = inotifyLimit('max_user_watches') / 4;
  // Node does not report that the kernel's queue overflowed, so a busy spell is taken for an overflow.
  readonly #mostEvents = inotifyLimit('max_queued_events') / 8;
  #changed = new Set<string>();
  #events = 0;

  /** False if changes to the folder will not be heard. Call it before listing the folder. */
  add(folder: string, device: number): boolean {
    this.remove(folder);
    if (this.#watchers.size >= this.#mostWatches) return false;
    try {
      if (!this.#isLocal(folder, device)) return false;
      const watcher = watch(onDisk(folder), { persistent: false }, (event, name) => this.#hear(folder, event, name));
      watcher.on('error', () => this.#changed.add(folder));
      this.#watchers.set(folder, watcher);
      return true;
    } catch {
      return false;
    }
  }

  remove(folder: string): void {
    this.#watchers.get(folder)?.close();
    // Ending a watch takes a place in the queue too.
    if (this.#watchers.delete(folder)) this.#events += 1;
  }

  /** The folders that have changed since the last call. Unless `complete`, there may be others. */
  async collect(): Promise<{ changed: Set<string>; complete: boolean }> {
    // The second turn follows a poll that began after this call, and so has read every earlier event.
    await nextTurn();
    await nextTurn();
    const heard = { changed: this.#changed, complete: this.#events < this.#mostEvents };
    this.#changed = new Set();
    this.#events = 0;
    return heard;
  }

  #hear(folder: string, event: string, name: string | null): void {
    this.#events += 1;
    // A change to the folder itself, such as to its mode, comes under its own name.
    if (event === 'rename' || name === basename(folder)) this.#changed.add(folder);
    // A folder that is replaced while some process is in it hears nothing itself.
    const child = `${folder}/${name}`;
    if (this.#watchers.has(child)) this.#changed.add(child);
  }

  #isLocal(folder: string, device: number): boolean {
    const local = this.#localDevices.get(device) ?? localFileSystems.includes(statfsSync(onDisk(folder)).type >>> 0);
    this.#localDevices.set(device, local);
    return local;
  }
}

function inotifyLimit(name: string): number {
  try {
    return Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'));
  } catch {
    return 0;
  }
}
