import { isPassword } from './passwords.ts';
import { childrenOf, labelsOf } from './tree.ts';

const inputRoles: Record<string, string> = {
  ...{ button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'file' },
  ...{ checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox' },
  ...{ password: 'password', date: 'date', time: 'time', 'datetime-local': 'datetime', color: 'color' },
};

const tagRoles = new Map(
  Object.entries({
    ...{ button: 'button', summary: 'button', textarea: 'textbox', select: 'combobox', img: 'img', li: 'listitem' },
    ...{ dialog: 'dialog', nav: 'navigation', form: 'form', main: 'main', article: 'article', section: 'region' },
    ...{ ul: 'list', ol: 'list', table: 'table', tr: 'row', td: 'cell', th: 'cell', iframe: 'frame', frame: 'frame' },
  }),
);

const interactiveRoles = new Set([
  ...Object.values(inputRoles),
  ...[
    'link',
    'textbox',
    'combobox',
    'switch',
    'tab',
    'option',
    'treeitem',
    'menuitem',
    'menuitemcheckbox',
    'menuitemradio',
  ],
]);

const longestName = 200;

export function roleOf(element: Element): string {
  const { localName: tag } = element;
  if (element instanceof HTMLInputElement && isPassword(element)) return 'password';
  const given = /[a-z]{1,24}/.exec(element.getAttribute('role') ?? '')?.[0];
  if (given && given !== 'none' && given !== 'presentation') return given;
  if (element instanceof HTMLInputElement) return inputRoles[element.type] ?? 'textbox';
  if (tag === 'a' && element.hasAttribute('href')) return 'link';
  if (/^(?:|true|plaintext-only)$/.test(element.getAttribute('contenteditable') ?? 'no')) return 'textbox';
  return /^h[1-6]$/.test(tag) ? 'heading' : (tagRoles.get(tag) ?? '');
}

export const hasInteractiveRole = (element: Element) => interactiveRoles.has(roleOf(element));

export const isField = (element: Element) => /^(?:input|textarea|select)$/.test(element.localName);
export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
export const quoted = (text: string) =>
  JSON.stringify(text.length > longestName ? `${text.slice(0, longestName).replace(/[\ud800-\udbff]$/, '')}…` : text);

/** The name that the author gave it, as opposed to its content. */
export function labelOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const labellers = element
    .getAttribute('aria-labelledby')
    ?.split(/\s+/)
    .flatMap((id) => root.getElementById(id) ?? []);
  const joined = (elements: Element[] = []) => oneLine(elements.map((each) => contentOf(each)).join(' '));
  return joined(labellers) || oneLine(element.getAttribute('aria-label') ?? '') || joined(labelsOf(element));
}

export function nameOf(element: Element): string {
  const attribute = (...names: string[]) =>
    oneLine(names.map((name) => element.getAttribute(name)).find(Boolean) ?? '');
  if (element instanceof HTMLInputElement && inputRoles[element.type] === 'button') {
    return labelOf(element) || attribute('value', 'alt', 'title', 'type');
  }
  const hasValue = isField(element) || roleOf(element) === 'textbox';
  const content = () => (hasValue ? '' : oneLine(contentOf(element)));
  return labelOf(element) || content() || attribute('alt', 'title', 'placeholder', 'aria-placeholder', 'name');
}

export const describe = (element: Element) => `${roleOf(element) || element.localName} ${quoted(nameOf(element))}`;

/** Enough of what it shows for a name. */
function contentOf(node: Node, depth = 0): string {
  let text = '';
  for (const child of childrenOf(node)) {
    if (child instanceof Text) text += child.data.replace(/\s+/g, ' ');
    if (text.length > 2 * longestName || depth > 40) break;
    if (!(child instanceof Element) || isField(child)) continue;
    const { display, visibility } = getComputedStyle(child);
    if ((display === 'none' || visibility === 'hidden') && child.localName !== 'title') continue;
    const gap = display === 'inline' && child.localName !== 'br' ? '' : ' ';
    text += gap + (child.getAttribute('aria-label') ?? altOf(child) ?? contentOf(child, depth + 1)) + gap;
  }
  return text;
}

/** A picture within a control often repeats the text beside it. */
function altOf(picture: Element): string | undefined {
  const alt = picture.getAttribute('alt');
  if (!alt) return undefined;
  const text = oneLine(picture.closest<HTMLElement>('a, button')?.innerText ?? '');
  const repeats = text.includes(alt) || (text.length > 20 && alt.includes(text));
  return text && (repeats || /\.(?:jpe?g|png|gif|svg|webp)$/i.test(alt)) ? '' : alt;
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

export const isChecked = (element: Element) => element.matches(':checked, [aria-checked=true]');
