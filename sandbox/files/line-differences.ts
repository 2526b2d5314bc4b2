import { diffArrays } from 'diff';

/** The old lines from `oldStart` up to `oldEnd` give way to the new ones from `newStart` up to `newEnd`. */
export interface Difference {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/* The search is bounded by work and not by a clock, so that the same change always gives the same diff. */
const mostEdits = 1000;
const mostComparisons = 20_000_000;

/** Always a true account of the change, and the shortest one where that is cheap to find. */
export function lineDifferences(old: string[], next: string[]): Difference[] {
  const shared = Math.min(old.length, next.length);
  let head = 0;
  while (head < shared && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shared && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), next.slice(head, next.length - tail)];

  const differences: Difference[] = [];
  function differ(oldStart: number, oldCount: number, newStart: number, newCount: number): void {
    const [oldEnd, newEnd] = [oldStart + oldCount, newStart + newCount];
    const last = differences.at(-1);
    if (last?.oldEnd === oldStart && last.newEnd === newStart) Object.assign(last, { oldEnd, newEnd });
    else differences.push({ oldStart, oldEnd, newStart, newEnd });
  }

  const maxEditLength = Math.min(mostEdits, Math.floor(mostComparisons / (removed.length + added.length + 1)));
  const steps = diffArrays(removed, added, { maxEditLength });
  if (steps) {
    let [oldAt, newAt] = [head, head];
    for (const step of steps) {
      const [oldCount, newCount] = [step.added ? 0 : step.count, step.removed ? 0 : step.count];
      if (step.added || step.removed) differ(oldAt, oldCount, newAt, newCount);
      oldAt += oldCount;
      newAt += newCount;
    }
  } else if (removed.length === added.length) {
    // A replacement throughout a file leaves each line in its place.
    for (let line = head; line < head + removed.length; line++) {
      if (old[line] !== next[line]) differ(line, 1, line, 1);
    }
  } else {
    differ(head, removed.length, head, added.length);
  }
  return differences;
}
