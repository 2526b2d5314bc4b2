import { blocks, type Element, find, isElement, type Node, names, textOf } from './tree.ts';

const gutter =
  /(?:^|[\s_-])(?:gutter|linenos?|linenodiv|lnt?|line-?num(?:bers?)?|line-numbers-rows|ln-numbers|blob-num)(?:\s|$)/i;
const lineClass = /^(?:\w+-)?line(?:\s|$)/;
/** Space between their children only indents the markup. */
const grids = names('table tbody tr');
const languageClass = /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s*|sourceCode )([\w+#-]+)/;
const noLanguage = /^(?:none|default|text|plain|plaintext|auto|wrapper|container)$/;

/** A highlighter's line numbers. The same classes also mark code that has numbers, so the text must be digits alone. */
export function isGutter(element: Element): boolean {
  const classes = element.attributes.class;
  return classes !== undefined && gutter.test(classes) && hasOnlyDigits(element);
}

function hasOnlyDigits({ children }: Element): boolean {
  return children.every((child) => (isElement(child) ? hasOnlyDigits(child) : !/[^\d\s.:]/.test(child)));
}

/** Besides `<pre>`: a `<code>` of several lines, Doxygen's fragment, and a table with a row for each numbered line. */
export function isCodeBlock(element: Element): boolean {
  const { name, attributes, children } = element;
  if (name === 'div') return attributes.class === 'fragment' && children.some(isLine);
  if (name === 'code') {
    if (/white-space:\s*pre/.test(attributes.style ?? '') && textOf(element).trim().includes('\n')) return true;
    return children.some((node) => isElement(node) && /^(?:br|div)$/.test(node.name));
  }
  if (name !== 'table') return name === 'pre';
  const firstCell = find(element, ({ name }) => name === 'td');
  return firstCell !== undefined && isGutter(firstCell);
}

const isLine = (node: Node | undefined) =>
  node !== undefined && isElement(node) && lineClass.test(node.attributes.class ?? '');

export function codeBlock(element: Element): string {
  const code = codeOf(element).replace(/^\n+/, '').trimEnd();
  const fence = backticksAround(code, 3);
  return code && `${fence}${languageOf(element)}\n${code}\n${fence}`;
}

export function inlineCode(code: string): string {
  const fence = backticksAround(code, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + code + padding + fence;
}

function backticksAround(code: string, least: number): string {
  const runs: string[] = code.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}

function codeOf(root: Element): string {
  const parts: string[] = [];
  const endLine = () => parts.at(-1)?.endsWith('\n') === false && parts.push('\n');
  function visit(element: Element) {
    let previous: Node | undefined;
    for (const child of element.children) {
      if (!isElement(child)) {
        if (grids.has(element.name) && !child.trim()) endLine();
        else parts.push(child);
      } else if (child.name === 'br') parts.push('\n');
      else if (!isCopyButton(child) && !isGutter(child)) {
        if (blocks.has(child.name) || (isLine(child) && isLine(previous))) endLine();
        const before = parts.length;
        visit(child);
        // An empty line is an empty element where only a style sheet sets lines apart.
        if (isLine(child) && isLine(previous) && parts.length === before) parts.push('\n');
      }
      previous = child;
    }
  }
  visit(root);
  return parts.join('').replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
}

const isCopyButton = (element: Element) => element.name === 'button' && /^\s*copy\b/i.test(textOf(element));

function languageOf(block: Element): string {
  const code = find(block, ({ name }) => name === 'code');
  for (const element of [code, block, block.parent, block.parent?.parent]) {
    const { class: classes = '', 'data-language': language, 'data-lang': lang } = element?.attributes ?? {};
    const name = (language ?? lang ?? languageClass.exec(classes)?.[1])?.toLowerCase();
    if (name && /^[\w+#-]{1,20}$/.test(name) && !noLanguage.test(name)) return name;
  }
  return '';
}
