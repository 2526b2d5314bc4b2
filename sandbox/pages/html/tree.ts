export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  children: Node[];
  readonly parent?: Element;
}

export type Node = Element | string;

/** A set of names, from a list that reads as a sentence. */
export const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

export const headings = names('h1 h2 h3 h4 h5 h6');

export const blocks = names(`
  address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol p pre section summary table tbody td
  tfoot th thead tr ul`);

export const isElement = (node: Node): node is Element => typeof node !== 'string';

export function textOf(node: Node): string {
  if (!isElement(node)) return node;
  let text = '';
  for (const child of node.children) text += textOf(child);
  return text;
}

/** The outermost descendants that pass the test, in page order. */
export function findAll(root: Element, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of root.children) {
    if (!isElement(child)) continue;
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

export function find(root: Element, test: (element: Element) => boolean): Element | undefined {
  for (const child of root.children) {
    const found = isElement(child) && (test(child) ? child : find(child, test));
    if (found) return found;
  }
  return undefined;
}

export const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim();
