import { mostRefs, type OutlineLine, type OutlineOptions } from '../agent-api.ts';
import type { Refs } from './refs.ts';
import { hasInteractiveRole, isField, labelOf, nameOf, oneLine, quoted, roleOf } from './roles.ts';
import { statesOf } from './states.ts';
import { childrenOf, isVisible, labelsOf } from './tree.ts';

const limits = { characters: 300_000, ms: 2500, nesting: 500 };

/** These get a line of their own, with their content indented under it. */
const announced = new Set(['dialog', 'alertdialog', 'alert', 'menu', 'listbox', 'navigation', 'frame']);
/** These count towards `depth`. */
const levels = new Set([...announced, 'main', 'article', 'region', 'form', 'list', 'table', 'grid', 'tree']);
const undrawn = /^(?:script|style|noscript|template|head|option|title|defs)$/;
const controls = 'a[href], button, input, select, textarea, summary, [role], [contenteditable], iframe';

interface Place {
  indent: string;
  level: number;
  nesting: number;
  /** An ancestor shows the pointer cursor, which its descendants inherit. */
  pointing: boolean;
  /** Its text is already shown, as a name. */
  mute: boolean;
}

/** Writes one line for each thing that can be acted on, between lines of the text that can be read. */
export class Outline {
  readonly lines: OutlineLine[] = [];
  cut = false;
  readonly #options: OutlineOptions;
  readonly #refs: Refs;
  readonly #frames: Refs;
  readonly #lastRef: number;
  readonly #until = performance.now() + limits.ms;
  #room = limits.characters;
  #text = '';
  #prefix = '';

  constructor(root: Element, options: OutlineOptions, refs: Refs, frames: Refs) {
    [this.#options, this.#refs, this.#frames] = [options, refs, frames];
    this.#lastRef = refs.next + mostRefs - 1;
    this.#visit(root, { indent: '', level: 0, nesting: 0, pointing: false, mute: false });
    this.#endText('');
  }

  #visit(element: Element, place: Place): void {
    this.cut ||= this.#room < 0 || this.#refs.next > this.#lastRef || performance.now() > this.#until;
    if (this.cut || undrawn.test(element.localName) || element.matches('[aria-hidden=true], [inert]')) return;
    const { display, visibility, cursor } = getComputedStyle(element);
    const isDrawn = display === 'contents' || element.checkVisibility();
    if (!isDrawn && !isHiddenBehindLabel(element)) return;

    const role = roleOf(element);
    const isShown = visibility === 'visible';
    const inner = { ...place, nesting: place.nesting + 1, pointing: cursor === 'pointer' };
    const isLabel = element instanceof HTMLLabelElement && element.control !== null;
    const isClickable = !isLabel && ((inner.pointing && !place.pointing) || element.hasAttribute('onclick'));
    if (hasInteractiveRole(element) || isClickable) {
      if (!isShown && !isHiddenBehindLabel(element)) return;
      if (this.#control(element, role || 'clickable', place)) return;
      inner.mute = false;
    } else if (isLabel) inner.mute = element.control?.checkVisibility() || isHiddenBehindLabel(element.control);
    else if (role === 'img' && isShown && nameOf(element)) this.#text += ` [image: ${nameOf(element)}] `;

    const isBlock = element.localName === 'br' || !/^(?:inline|contents|ruby|math|table-cell)/.test(display);
    if (isBlock) this.#endText(place.indent);
    if (display === 'table-cell' && this.#text.trim()) this.#text += ' | ';
    if (role === 'heading') this.#prefix = `${'#'.repeat(Number(element.localName[1]) || 2)} `;
    if (levels.has(role) && ++inner.level > (this.#options.depth ?? Infinity)) {
      this.#add(`${role} …`, place.indent);
      return;
    }
    if (announced.has(role) && isVisible(element)) {
      const label = labelOf(element) || element.getAttribute('title');
      this.#add(label ? `${role} ${quoted(label)}:` : `${role}:`, place.indent);
      inner.indent += '  ';
      if (role === 'frame') this.lines.push({ frame: this.#frames.of(element), indent: inner.indent });
    }
    if (place.nesting > limits.nesting) this.#text += element.textContent;
    if (role === 'frame' || place.nesting > limits.nesting) return;

    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.#visit(child, inner);
      else if (child instanceof Text && isShown && !inner.mute && !isFolded) this.#text += child.data;
    }
    if (isBlock) this.#endText(inner.indent, element.localName === 'pre');
    if (role === 'heading') this.#prefix = '';
  }

  /** True if the line says all that there is to say about it. */
  #control(element: Element, role: string, { indent }: Place): boolean {
    const name = nameOf(element);
    const isEditor = isField(element) || role === 'textbox';
    const hasMore = !isEditor && (name.length > 200 || element.querySelector(controls) !== null);
    const shown = hasMore ? labelOf(element) : name;
    this.#add(`@e${this.#refs.of(element)} ${role}${shown && ` ${quoted(shown)}`}${statesOf(element)}`, indent);
    return !hasMore;
  }

  #add(line: string, indent: string): void {
    this.#endText(indent);
    this.#push(indent + line);
  }

  #endText(indent: string, keepLines = false): void {
    const text = keepLines ? this.#text.trim() : oneLine(this.#text);
    this.#text = '';
    if (this.#options.interactiveOnly || !/[\p{L}\p{N}\p{So}]/u.test(text)) return;
    // A page's text must not pass for a ref.
    this.#push(
      (this.#prefix + text.slice(0, limits.characters)).replace(/^(?=\s*@e\d)/gm, '\\').replace(/^/gm, indent),
    );
    this.#prefix = '';
  }

  #push(line: string): void {
    this.lines.push(line);
    this.#room -= line.length;
  }
}

/** Pages often hide a checkbox or a file input, and draw its label in its place. */
function isHiddenBehindLabel(element: Element | null): boolean {
  const isHideable = element instanceof HTMLInputElement && /^(?:checkbox|radio|file)$/.test(element.type);
  return isHideable && labelsOf(element).some(isVisible);
}
