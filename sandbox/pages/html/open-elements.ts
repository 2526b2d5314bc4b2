import { blocks, type Element, headings, names } from './tree.ts';
import { isUnseen } from './visibility.ts';

/** Deeper elements hand their text to the deepest one that is kept, so every walk of the tree may recurse. */
const maxDepth = 200;

const empty = names('area base br col embed hr img input link meta param source track wbr');
/** A page may repeat, misplace or hide these until its scripts run. Its content is there all the same. */
const implied = names('html head body');
const tableParts = names('table thead tbody tfoot tr td th caption');

/** The open elements that a start tag ends, unless one of `within` was opened since. */
const endings = [
  { by: blocks, ends: ['p'], within: ['table', 'button', 'noscript'] },
  { by: names('li'), ends: ['li'], within: ['ul', 'ol', 'menu', 'table'] },
  { by: names('dt dd'), ends: ['dt', 'dd'], within: ['dl', 'table'] },
  { by: names('td th tr thead tbody tfoot'), ends: ['td', 'th', 'caption'], within: ['table'] },
  { by: names('tr thead tbody tfoot'), ends: ['tr'], within: ['table'] },
  { by: names('thead tbody tfoot'), ends: ['thead', 'tbody', 'tfoot'], within: ['table'] },
  { by: names('a'), ends: ['a'], within: ['table', 'div', 'li'] },
  { by: names('rt rp rb'), ends: ['rt', 'rp'], within: ['ruby'] },
  { by: blocks, ends: ['svg'], within: ['foreignobject'] },
];

/** Builds the tree of what is seen. No step searches the stack, so the work is linear however the tags nest. */
export class OpenElements {
  readonly root: Element = { name: 'body', attributes: {}, children: [] };
  readonly #stack: { name: string; holder: Element }[] = [];
  readonly #depths = new Map<string, number[]>();

  get current(): Element {
    return this.#stack.at(-1)?.holder ?? this.root;
  }

  get inDrawing(): boolean {
    return this.#depthOf('svg') >= 0 || this.#depthOf('math') >= 0;
  }

  open(name: string, attributes: Element['attributes']): Element | undefined {
    if (implied.has(name)) return undefined;
    for (const { by, ends, within } of endings) {
      if (by.has(name)) this.#end(ends, within);
    }
    const parent = this.current;
    const element: Element = { name, attributes, children: [], parent };
    let holder = element;
    if (!isUnseen(element)) {
      if (this.#stack.length < maxDepth) parent.children.push(element);
      else holder = this.#flatten(name);
    }
    if (empty.has(name)) return element;

    const depths = this.#depths.get(name) ?? [];
    this.#depths.set(name, depths);
    depths.push(this.#stack.push({ name, holder }) - 1);
    return element;
  }

  close(name: string): void {
    if (name === 'br') this.open(name, {});
    else if (headings.has(name)) this.#end([...headings], ['table']);
    else this.#end([name], tableParts.has(name) || name === 'template' ? [] : ['td', 'th']);
  }

  text(text: string): void {
    const { children } = this.current;
    const last = children.at(-1);
    if (typeof last === 'string') children[children.length - 1] = last + text;
    else children.push(text);
  }

  #end(ends: readonly string[], within: readonly string[]): void {
    const depth = this.#deepestOf(ends);
    if (depth < 0 || depth < this.#deepestOf(within)) return;
    for (const { name } of this.#stack.splice(depth)) {
      this.#depths.get(name)?.pop();
      if (depth >= maxDepth) this.#flatten(name);
    }
  }

  /** All that is left of an element that lies too deep is the space that it puts between words. */
  #flatten(name: string): Element {
    if (blocks.has(name) || name === 'br') this.text('\n');
    return this.current;
  }

  #depthOf(name: string): number {
    return this.#depths.get(name)?.at(-1) ?? -1;
  }

  #deepestOf(candidates: readonly string[]): number {
    return candidates.reduce((deepest, name) => Math.max(deepest, this.#depthOf(name)), -1);
  }
}
