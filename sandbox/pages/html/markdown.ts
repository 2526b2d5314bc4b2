import { codeBlock, isGutter } from './code.ts';
import type { Resolve } from './links.ts';
import { formulaOf } from './math.ts';
import { escapeLineStarts, paragraphOf, type Run, type Style } from './paragraph.ts';
import { dataRows, tableOf } from './table.ts';
import { blocks, type Element, find, headings, isElement, type Node, names, squeeze, textOf } from './tree.ts';

export interface Settings {
  readonly resolve: Resolve;
  readonly omitted: ReadonlySet<Node>;
  readonly images: boolean;
}

/** Each level of list or quote lengthens every line within it, so deeper ones are written flat. */
const maxNesting = 8;

const lists = names('ul ol menu');
const codeSpans = names('code kbd samp tt');
const struck = names('del s strike');
const spaced = names('button label option time');

export function markdownOf(root: Element, settings: Settings): string {
  return new Writer(settings, 0).write([root], {}).join('\n\n');
}

/** Collects the blocks of one container: the page, an item of a list, a quote, or what has to fit on one line. */
class Writer {
  readonly #settings: Settings;
  readonly #nesting: number;
  readonly #isOneLine: boolean;
  readonly #blocks: string[] = [];
  #runs: Run[] = [];

  constructor(settings: Settings, nesting: number, isOneLine = false) {
    this.#settings = settings;
    this.#nesting = nesting;
    this.#isOneLine = isOneLine;
  }

  write(nodes: readonly Node[], style: Style): string[] {
    this.#visit(nodes, style);
    this.#endParagraph();
    return this.#blocks;
  }

  #visit(nodes: readonly Node[], style: Style): void {
    for (const node of nodes) {
      if (!isElement(node)) this.#runs.push({ text: node.replace(/\s+/g, ' '), style });
      else if (this.#settings.omitted.has(node) || isGutter(node)) this.#skip(node);
      else this.#element(node, style);
    }
  }

  #skip({ name }: Element): void {
    if (blocks.has(name)) this.#endParagraph();
  }

  #element(element: Element, style: Style): void {
    const { name, children } = element;
    const atom = formulaOf(element) ?? this.#image(element);
    if (atom) this.#runs.push({ text: atom, style: { ...style, kind: 'markdown' } });
    else if (name === 'br') this.#runs.push({ text: '\n', style });
    else if (blocks.has(name)) {
      this.#endParagraph();
      const block = this.#isOneLine ? undefined : this.#block(element, style);
      if (block === undefined) this.write(children, style);
      else if (block) this.#blocks.push(block);
    } else if (spaced.has(name)) this.#visit([' ', ...children, name === 'time' ? '' : ' '], style);
    else this.#visit(isExponent(element) ? ['^', ...children] : children, this.#styleOf(element, style));
  }

  #styleOf({ name, attributes }: Element, style: Style): Style {
    if (codeSpans.has(name)) return { ...style, kind: 'code' };
    if (struck.has(name)) return { ...style, struck: true };
    const url = name === 'a' && this.#settings.resolve(attributes.href);
    return url ? { ...style, link: { url, isWritten: false } } : style;
  }

  #image({ name, attributes: { alt = '', src } }: Element): string | undefined {
    if (name !== 'img' || !this.#settings.images || !alt.trim()) return undefined;
    return `![${squeeze(alt).replace(/[[\]\\`<]/g, '\\$&')}](${this.#settings.resolve(src) ?? ''})`;
  }

  /** Nothing for an element that only groups others. */
  #block(element: Element, style: Style): string | undefined {
    const { name, children } = element;
    if (name === 'pre') return codeBlock(element);
    if (name === 'table') return this.#table(element, style);
    if (headings.has(name)) {
      const text = this.#line(element, style);
      return text && `${'#'.repeat(Number(name[1]))} ${text}`;
    }
    if (this.#nesting >= maxNesting) return undefined;
    if (lists.has(name)) return this.#list(element, style);
    if (name !== 'blockquote') return undefined;
    const quote = this.#nested(children, style).join('\n\n');
    return quote && `> ${quote.replaceAll('\n', '\n> ').replaceAll('> \n', '>\n')}`;
  }

  #table(table: Element, style: Style): string | undefined {
    const rows = dataRows(table);
    if (!rows) return undefined;
    const outsideCells = (nodes: readonly Node[]): Node[] =>
      nodes.flatMap((node) => {
        if (!isElement(node) || (node.name !== 'tr' && !find(node, ({ name }) => name === 'tr'))) {
          return isElement(node) && /^t[dh]$/.test(node.name) ? [] : [node];
        }
        return outsideCells(node.children);
      });
    this.write(outsideCells(table.children), style);
    return tableOf(rows, (cell) => this.#line(cell, style));
  }

  #list({ name, attributes, children }: Element, style: Style): string {
    let number = /^\d{1,8}$/.test(attributes.start ?? '') ? Number(attributes.start) : 1;
    let indent = '';
    const items: string[] = [];
    for (const child of children) {
      const parts = isElement(child) || child.trim() ? this.#nested([child], style) : [];
      if (parts.length === 0) continue;
      // A list straight inside a list belongs to the item before it.
      const isSublist = isElement(child) && lists.has(child.name);
      const marker = isSublist ? indent : name === 'ol' ? `${number++}. ` : '- ';
      indent = ' '.repeat(marker.length);
      const text = parts.reduce((item, part) => item + (/^(?:- |1\. )/.test(part) ? '\n' : '\n\n') + part);
      items.push(marker + text.replace(/\n(?!\n)/g, `\n${indent}`));
    }
    return items.join('\n');
  }

  #nested(nodes: readonly Node[], style: Style): string[] {
    return new Writer(this.#settings, this.#nesting + 1).write(nodes, style);
  }

  #line({ children }: Element, style: Style): string {
    return squeeze(new Writer(this.#settings, this.#nesting, true).write(children, style).join(' '));
  }

  #endParagraph(): void {
    if (this.#runs.length === 0) return;
    const text = this.#runs.some((run) => run.text !== ' ') ? paragraphOf(this.#runs) : '';
    this.#runs = [];
    if (text) this.#blocks.push(this.#isOneLine ? text : escapeLineStarts(text));
  }
}

/** Without a mark, 10<sup>3</sup> would read as 103. */
function isExponent(element: Element): boolean {
  return element.name === 'sup' && element.children.length === 1 && /^[-−+]?\d+$|^[a-z]$/.test(textOf(element));
}
