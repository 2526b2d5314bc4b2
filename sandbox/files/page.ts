import type { Page, Paging } from '../../src/contract/files.ts';

const mostItems = 1000;

/** Where a page starts and ends among `total` items. */
export function boundsOf({ offset, limit }: Paging, total: number): [start: number, end: number] {
  return [offset, Math.min(total, offset + Math.min(limit, mostItems))];
}

export function pageOf<Item>(items: Item[], paging: Paging, total: number, incomplete = false): Page<Item> {
  const [, end] = boundsOf(paging, total);
  return { items, total, ...(end < total && { next: end }), ...(incomplete && { incomplete }) };
}
