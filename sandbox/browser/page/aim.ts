import type { Aim, Need, Point } from '../agent-api.ts';
import { describe, hasInteractiveRole, isDisabled, nameOf, roleOf } from './roles.ts';
import { closest, elementAt, holds, isVisible, labelsOf, parentOf, rectsOf } from './tree.ts';

/** Where in a box to try, the middle first. */
const spots = [0.5, 0.1, 0.9].flatMap((y) => [0.5, 0.05, 0.95, 0.25, 0.75].map((x) => ({ x, y })));

export function aim(element: Element, need: Need): Aim {
  const field = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (need === 'select' && !(field instanceof HTMLSelectElement))
    return { never: 'is not a <select>. Click it, then its option' };
  if (need === 'type' && !takesText(field)) return { never: 'takes no text' };
  if (need !== 'hover' && isDisabled(field)) return { wait: 'is disabled' };
  if (need === 'type' && field.matches('[readonly]')) return { wait: 'is read-only' };

  const faces = [element, ...labelsOf(element)].filter(isVisible);
  if (faces.length === 0) return { wait: 'is not visible' };
  if (isMoving(element)) return { wait: 'is still moving' };

  let cover: Element | undefined;
  // A sticky header or footer may lie over the middle of the window.
  for (const block of [undefined, 'center', 'end', 'start'] as const) {
    for (const face of faces) {
      if (block) face.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
      const tries = pointsOn(face).map((point) => ({ point, hit: elementAt(point.x, point.y) }));
      const good = tries.find(({ hit }) => hit && reaches(hit, element, need));
      if (good) return { point: good.point, scrolled: block !== undefined };
      if (!cover || block === 'center') cover = tries[0]?.hit ?? cover;
    }
  }
  return { wait: cover ? coveredBy(cover) : 'is outside the window' };
}

export function aimThrough(frame: Element, inner: Point): Aim {
  for (const scrolled of [false, true]) {
    const point = outOfFrame(frame, inner);
    const hit = elementAt(point.x, point.y);
    if (hit === frame) return { point, scrolled };
    if (scrolled) return { wait: hit ? coveredBy(hit) : 'is outside the window' };
    frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    const { y } = outOfFrame(frame, inner);
    if (y < 0 || y >= innerHeight) scrollBy({ top: y - innerHeight / 2, behavior: 'instant' });
  }
  return { wait: 'is outside the window' };
}

function outOfFrame(frame: Element, { x, y }: Point): Point {
  const { left, top, width } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / (frame as HTMLElement).offsetWidth;
  return {
    x: left + (frame.clientLeft + Number.parseFloat(paddingLeft) + x) * scale,
    y: top + (frame.clientTop + Number.parseFloat(paddingTop) + y) * scale,
  };
}

function pointsOn(face: Element): Point[] {
  return rectsOf(face)
    .slice(0, 4)
    .flatMap((rect) => {
      const [left, top] = [Math.max(0, rect.left), Math.max(0, rect.top)];
      const [width, height] = [Math.min(innerWidth, rect.right) - left, Math.min(innerHeight, rect.bottom) - top];
      return width > 0 && height > 0 ? spots.map(({ x, y }) => ({ x: left + x * width, y: top + y * height })) : [];
    });
}

/** A press on another control within the element, such as a link in a label, would do something else. */
export function reaches(hit: Element, element: Element, need: Need): boolean {
  const faces: Element[] = [element, ...labelsOf(element)];
  const taker = closest(hit, (each) => faces.includes(each) || (need === 'click' && hasInteractiveRole(each)));
  if (taker && (faces.includes(taker) || labelsOf(taker).includes(element as HTMLLabelElement))) return true;
  // A field's own decoration, such as a floating label, is no obstacle to the keyboard.
  const wrapper = parentOf(element)?.parentElement;
  const isOwn = wrapper && !wrapper.matches('html, body, form, main') && getComputedStyle(hit).position !== 'fixed';
  return (need === 'type' || need === 'select') && Boolean(isOwn && holds(wrapper, hit));
}

function coveredBy(hit: Element): string {
  const cover = closest(hit, (each) => hasInteractiveRole(each) || /dialog/.test(roleOf(each))) ?? hit;
  const selector = cover.id ? `#${cover.id}` : [...cover.classList].map((name) => `.${name}`).join('');
  return `is covered by ${nameOf(cover) ? describe(cover) : cover.localName + selector.slice(0, 80)}`;
}

function takesText(element: Element): boolean {
  if (element instanceof HTMLInputElement)
    return !/^(?:checkbox|radio|file|button|submit|reset|image|hidden)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

function isMoving(element: Element): boolean {
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target)
      return false;
    const moves = effect
      .getKeyframes()
      .some((frame) =>
        /transform|translate|scale|left|top|right|bottom|margin|height/i.test(Object.keys(frame).join()),
      );
    return moves && Number(effect.getComputedTiming().endTime) < 3000 && holds(effect.target, element);
  });
}
