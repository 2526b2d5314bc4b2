import { createHash } from 'node:crypto';
import type { Preview } from '../../src/contract/approval.ts';
import type { CallScope } from '../../src/contract/capabilities.ts';
import type { Place } from '../../src/contract/effect.ts';
import { Failure } from '../../src/contract/failure.ts';
import type { Fence } from '../../src/policy/fence.ts';
import { holdsSecrets } from '../../src/policy/protected-paths.ts';
import type { Rehearsed } from './describe-change.ts';
import { diskStore, openToChange } from './disk.ts';
import { unlessMissing } from './explain.ts';
import { atEntry } from './pinned-folder.ts';
import { inMemory, largestWholeFile, type OpenFile, readWhole, versionOf } from './source.ts';
import type { Store } from './store.ts';

export function rehearsalStore(fence: Fence, scope: CallScope): { store: Store; preview(): Promise<Preview> } {
  const disk = diskStore(scope.signal);
  const touched = new Map<string, Rehearsed & { basis: string }>();
  let sawSecrets = false;

  const either = ({ path, via = path }: Place, test: (path: string) => boolean) => test(path) || test(via);
  const isSecret = (place: Place) => either(place, (path) => holdsSecrets(path) || fence.hides(path));
  const isGuarded = (place: Place) => isSecret(place) || either(place, fence.guards);
  const isAskedToRead = ({ path }: Place) =>
    scope.effects.some((effect) => effect.kind === 'files.read' && effect.path === path);

  function begin(place: Place, file: OpenFile | undefined) {
    // The preview goes into the journal whether or not the call is approved.
    const withheld = isSecret(place) || (isGuarded(place) && !isAskedToRead(place));
    const before = file && file.size <= largestWholeFile ? readWhole(file) : undefined;
    const basis = createHash('sha256').update(before ?? '');
    // The version stands for content that is too large to hash, and keeps a short secret from being guessed.
    if (file && (withheld || !before)) basis.update(versionOf(file.stats));
    const name = fence.show(place.path);
    return { name, size: file?.size, before, withheld, changes: [], basis: file ? basis.digest('hex') : 'absent' };
  }

  const store: Store = {
    async read(place, use) {
      sawSecrets ||= isSecret(place);
      const after = touched.get(place.path)?.after;
      return after ? use(inMemory(after)) : disk.read(place, use);
    },
    async change(place, intent, plan) {
      const file = unlessMissing(() => atEntry(place.path, openToChange));
      try {
        const state: Rehearsed & { basis: string } = touched.get(place.path) ?? begin(place, file);
        touched.set(place.path, state);
        const known = state.after ?? state.before;
        try {
          const change = await plan(known ? inMemory(known) : file);
          state.changes.push(change);
          state.after = change.append ? known && Buffer.concat([known, change.bytes]) : change.bytes;
        } catch (error) {
          // Whether an edit matches tells what a file holds, which nobody has yet agreed to let the caller know.
          if (!(error instanceof Failure && intent === 'edit' && isGuarded(place))) throw error;
          state.refusal = error.code;
        }
      } finally {
        file?.close();
      }
    },
  };

  async function preview(): Promise<Preview> {
    const { describeChange } = await import('./describe-change.ts');
    const files = [...touched.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
    const diffs = await Promise.all(files.map((file) => describeChange(file, sawSecrets)));
    const basis = createHash('sha256').update(JSON.stringify(files.map(({ name, basis }) => [name, basis])));
    return { diff: diffs.join(''), basis: basis.digest('hex') };
  }

  return { store, preview };
}
