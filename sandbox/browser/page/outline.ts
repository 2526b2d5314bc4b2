import { mostRefs, type OutlineLine, type OutlineOptions } from '../agent-api.ts';
import { Lines } from './lines.ts';
import type { Refs } from './refs.ts';
import { hasInteractiveRole, isField, labelOf, nameOf, oneLine, quoted, roleOf } from './roles.ts';
import { hintOf, leadsAway, statesOf } from './states.ts';
import { childrenOf, isVisible, labelsOf } from './tree.ts';

const limits = { ms: 2500, nesting: 500 };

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
  readonly #lines: Lines;
  cut = false;
  readonly #options: OutlineOptions;
  readonly #refs: Refs;
  readonly #frames: Refs;
  readonly #lastRef: number;
  readonly #until = performance.now() + limits.ms;

  constructor(root: Element, options: OutlineOptions, refs: Refs, frames: Refs) {
    [this.#options, this.#refs, this.#frames] = [options, refs, frames];
    this.#lines = new Lines(options.interactiveOnly);
    this.#lastRef = refs.next + mostRefs - 1;
    this.#visit(root, { indent: '', level: 0, nesting: 0, pointing: false, mute: false });
    this.#lines.endText('');
  }

  get lines(): OutlineLine[] {
    return this.#lines.all;
  }

  #visit(element: Element, place: Place): void {
    const lines = this.#lines;
    this.cut ||= lines.isFull || this.#refs.next > this.#lastRef || performance.now() > this.#until;
    if (this.cut || undrawn.test(element.localName) || element.matches('[aria-hidden=true], [inert]')) return;
    const style = getComputedStyle(element);
    const { display, visibility, cursor } = style;
    const isDrawn = display === 'contents' || element.checkVisibility();
    if (!isDrawn && !isHiddenBehindLabel(element)) return;

    const role = roleOf(element);
    const isShown = visibility === 'visible';
    const inner = { ...place, nesting: place.nesting + 1, pointing: cursor === 'pointer' };
    const isLabel = element instanceof HTMLLabelElement && element.control !== null;
    const isControl = hasInteractiveRole(element);
    const beckons = inner.pointing && !place.pointing && !isControl && !onlyWraps(element);
    if (isControl || (!isLabel && (beckons || element.hasAttribute('onclick')))) {
      if (!isShown && !isHiddenBehindLabel(element)) return;
      if (this.#control(element, isControl ? role : 'clickable', place)) return;
      inner.mute = false;
    } else if (isLabel) inner.mute = element.control?.checkVisibility() || isHiddenBehindLabel(element.control);
    else if (role === 'img' && isShown && nameOf(element)) lines.write(` [image: ${nameOf(element)}] `);

    const isBlock = element.localName === 'br' || !/^(?:inline|contents|ruby|math|table-cell)/.test(display);
    if (isBlock) lines.endText(place.indent);
    if (display === 'table-cell' && element.previousElementSibling) lines.write(' | ');
    if (role === 'heading') lines.prefix = `${'#'.repeat(Number(element.localName[1]) || 2)} `;
    if (levels.has(role) && ++inner.level > (this.#options.depth ?? Infinity)) {
      lines.add(`${role} …`, place.indent);
      return;
    }
    if (announced.has(role) && isVisible(element)) {
      const label = labelOf(element) || element.getAttribute('title');
      lines.add(label ? `${role} ${quoted(label)}:` : `${role}:`, place.indent);
      inner.indent += '  ';
      if (role === 'frame') lines.all.push({ frame: this.#frames.of(element), indent: inner.indent });
    }
    if (place.nesting > limits.nesting) lines.write(element.textContent);
    if (role === 'frame' || place.nesting > limits.nesting) return;

    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    const [before, after] = marksAround(element, style);
    lines.write(before);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.#visit(child, inner);
      else if (child instanceof Text && isShown && !inner.mute && !isFolded) lines.write(child.data);
    }
    lines.write(after);
    if (isBlock) lines.endText(inner.indent, element.localName === 'pre');
    if (role === 'heading') lines.prefix = '';
  }

  /** True if the line says all that there is to say about it. */
  #control(element: Element, role: string, { indent }: Place): boolean {
    const name = nameOf(element);
    const isEditor = isField(element) || role === 'textbox';
    const hasMore = !isEditor && (name.length > 200 || element.querySelector(controls) !== null);
    const shown = hasMore ? labelOf(element) : name;
    const naming = shown ? ` ${quoted(shown)}` : isEditor || (hasMore && name) ? '' : hintOf(element);
    const link = leadsAway(element) && !hasMore ? { href: element.href, name } : undefined;
    this.#lines.add(`@e${this.#refs.of(element)} ${role}${naming}${statesOf(element)}`, indent, link);
    return !hasMore;
  }
}

/** Such as a menu's item around its link: a ref for it would add nothing. */
function onlyWraps(element: Element): boolean {
  const [inner, ...others] = element.querySelectorAll('a[href], button');
  return inner !== undefined && others.length === 0 && oneLine(inner.textContent) === oneLine(element.textContent);
}

/** An old price must not read as the price, nor two boxes side by side as one word. */
function marksAround(element: Element, style: CSSStyleDeclaration): [string, string] {
  if (style.textDecorationLine.includes('line-through') && element.textContent.trim()) return [' ~~', '~~ '];
  if (style.display !== 'inline')
    return style.display.startsWith('inline') && element.textContent.length > 1 ? [' ', ' '] : ['', ''];
  const gap = (margin: string) => (Number.parseFloat(margin) > 2 ? ' ' : '');
  return [gap(style.marginLeft), gap(style.marginRight)];
}

/** Pages often hide a checkbox or a file input, and draw its label in its place. */
function isHiddenBehindLabel(element: Element | null): boolean {
  const isHideable = element instanceof HTMLInputElement && /^(?:checkbox|radio|file)$/.test(element.type);
  return isHideable && labelsOf(element).some(isVisible);
}
