import type { PageAgent, Point } from '../agent-api.ts';
import { closest, elementAt } from './tree.ts';

/** Without `pixels` it goes most of a screen. Without a direction it brings the element into view. */
export function scroll(from: Element | undefined, by: Point, pixels?: number): ReturnType<PageAgent['scroll']> {
  const page = document.scrollingElement ?? document.documentElement;
  const room = (box: Element) => ({ x: box.scrollWidth - box.clientWidth, y: box.scrollHeight - box.clientHeight });
  const axis = by.x === 0 ? 'y' : 'x';
  const scrolls = (box: Element) =>
    room(box)[axis] > 1 &&
    (box === page || /auto|scroll/.test(getComputedStyle(box)[axis === 'x' ? 'overflowX' : 'overflowY']));

  // An app often keeps the page still, and scrolls a pane in the middle of it.
  const start = from ?? (scrolls(page) ? page : elementAt(innerWidth / 2, innerHeight / 2));
  const box = closest(start, scrolls) ?? page;
  if (by.x === 0 && by.y === 0) from?.scrollIntoView({ block: 'center', behavior: 'instant' });
  const distance = pixels ?? Math.round(0.8 * (axis === 'x' ? box.clientWidth : box.clientHeight));
  box.scrollBy({ left: by.x * distance, top: by.y * distance, behavior: 'instant' });
  return { at: { x: Math.round(box.scrollLeft), y: Math.round(box.scrollTop) }, most: room(box) };
}
