/* The tree as it is drawn: through open shadow roots and slots. */

export function childrenOf(node: Node): Iterable<Node> {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes();
  return ((node instanceof Element && node.shadowRoot) || node).childNodes;
}

export function parentOf(node: Element): Element | null {
  const { parentNode } = node;
  return node.assignedSlot ?? (parentNode instanceof ShadowRoot ? parentNode.host : node.parentElement);
}

export function closest(from: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (let element = from; element; element = parentOf(element)) if (test(element)) return element;
  return undefined;
}

export const holds = (outer: Element, inner: Element) => closest(inner, (element) => element === outer) !== undefined;

/** No selector finds a shadow's host, so this takes a walk over every element. */
export function shadowRoots(root: Document | ShadowRoot = document): ShadowRoot[] {
  const found: ShadowRoot[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = walker.currentNode as Element;
    if (shadowRoot) found.push(shadowRoot, ...shadowRoots(shadowRoot));
  }
  return found;
}

export const selectAll = (selector: string, shadows = shadowRoots()) =>
  [document, ...shadows].flatMap((root) => [...root.querySelectorAll(selector)]);

/** All else is inert while it is open. Its backdrop takes every hit. */
export const openModal = () => closest(elementAt(0, 0), (element) => element.matches('dialog:modal'));

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const host = hit;
    // Slotted text counts as its host, which then lies on top of what draws it.
    const inner = hit.shadowRoot.elementsFromPoint(x, y).find((element) => element !== host);
    if (!inner || !holds(host, inner)) break;
    hit = inner;
  }
  return hit;
}

export function focused(): Element | null {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active;
}

/** An element with `display: contents` has no box, though what it holds has. */
export function rectsOf(element: Element): DOMRect[] {
  const sized = (rects: DOMRectList) => [...rects].filter(({ width, height }) => width > 1 && height > 1);
  const own = sized(element.getClientRects());
  if (own.length > 0) return own;
  const contents = new Range();
  contents.selectNodeContents(element);
  return getComputedStyle(element).overflow === 'visible' ? sized(contents.getClientRects()) : [];
}

export function isVisible(element: Element): boolean {
  const isDrawn =
    element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents';
  return isDrawn && rectsOf(element).length > 0;
}

export const labelsOf = (element: Element) => [...((element as HTMLInputElement).labels ?? [])];
