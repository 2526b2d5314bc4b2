import type { Chart } from '../../../machines/chart.ts';

export const node = { width: 104, height: 34 };
const gap = { x: 30, y: 10 };
const margin = 6;

export interface Spot {
  x: number;
  y: number;
  width: number;
  height: number;
}

/**
 * Each state goes one column past the furthest that leads to it, and the final ones share the last. The states of a
 * compound state are raised, so that an arrow which skips them has room.
 */
export function layOut({ states, transitions }: Chart) {
  const childrenOf = (name: string) => states.filter(({ parent }) => parent === name).map((state) => state.name);
  const leaves = states.filter(({ name }) => childrenOf(name).length === 0);
  /** What applies to a compound state applies to each state within it. */
  const edges = transitions.flatMap(({ from, to, event }) =>
    (childrenOf(from).length > 0 ? childrenOf(from) : [from]).map((source) => ({
      from: source,
      to: childrenOf(to)[0] ?? to,
      event,
    })),
  );

  const columnOf = (name: string): number =>
    Math.max(0, ...edges.filter(({ to }) => to === name).map(({ from }) => columnOf(from) + 1));
  const finals = leaves.filter(({ final }) => final).map(({ name }) => name);
  const last = Math.max(...finals.map(columnOf));
  const rowHeight = node.height + gap.y;
  const height = finals.length * rowHeight - gap.y + 2 * margin;

  const spots = new Map<string, Spot>(
    leaves.map(({ name, final, parent }) => {
      const y = final ? margin + finals.indexOf(name) * rowHeight : parent ? margin + 26 : (height - node.height) / 2;
      return [name, { ...node, x: margin + (final ? last : columnOf(name)) * (node.width + gap.x), y }];
    }),
  );
  const groups = states.flatMap(({ name }) => {
    const inside = childrenOf(name).flatMap((child) => spots.get(child) ?? []);
    const [from, to] = [inside[0], inside.at(-1)];
    return from && to
      ? { name, x: from.x - 10, y: from.y - 26, width: to.x - from.x + node.width + 20, height: node.height + 36 }
      : [];
  });
  return { spots, groups, edges, height, width: 2 * margin + (last + 1) * (node.width + gap.x) - gap.x };
}

export function curve(from: Spot, to: Spot): string {
  const [x1, y1, x2, y2] = [from.x + from.width, from.y + from.height / 2, to.x - 2, to.y + to.height / 2];
  const bend = (x2 - x1) / 2;
  return `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`;
}
