import { reaches } from './aim.ts';

const pressEvents = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];

/** A page can move between the aim and the press. The press is then swallowed, so that it touches nothing else. */
export class PressGuard {
  #meant?: Element;
  #missed = false;

  constructor() {
    for (const type of pressEvents) addEventListener(type, (event) => this.#hear(event), { capture: true });
  }

  expect(element: Element): void {
    this.#meant = element;
    this.#missed = false;
  }

  /** Ends the watch. */
  missed(): boolean {
    const missed = this.#missed;
    this.#meant = undefined;
    this.#missed = false;
    return missed;
  }

  #hear(event: Event): void {
    // The keyboard clicks too, and a watch may be left from a click that was never sent.
    if (!event.isTrusted || (event.type === 'click' && (event as UIEvent).detail === 0)) return;
    const [hit] = event.composedPath();
    if (this.#meant && hit instanceof Element) this.#missed = !reaches(hit, this.#meant, 'click');
    this.#meant = undefined;
    if (!this.#missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
