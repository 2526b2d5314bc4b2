/** An element keeps its number for as long as it lives, and no other ever gets it. */
export class Refs {
  next = 1;
  readonly #numbers = new WeakMap<Element, number>();
  readonly #elements = new Map<number, WeakRef<Element>>();
  readonly #forgetting = new FinalizationRegistry<number>((number) => this.#elements.delete(number));

  of(element: Element): number {
    const known = this.#numbers.get(element);
    if (known !== undefined) return known;
    const number = this.next++;
    this.#numbers.set(element, number);
    this.#elements.set(number, new WeakRef(element));
    this.#forgetting.register(element, number);
    return number;
  }

  get(number: number): Element | undefined {
    const element = this.#elements.get(number)?.deref();
    return element?.isConnected ? element : undefined;
  }
}
