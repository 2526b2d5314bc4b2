import { codeBlock, isCodeBlock, isGutter } from './code.ts';
import { contentOf, imageOf, styleOf } from './inline.ts';
import type { Resolve } from './links.ts';
import { listOf, lists, quoteOf } from './list.ts';
import { formulaOf } from './math.ts';
import { escapeLineStarts, paragraphOf, type Run, type Style } from './paragraph.ts';
import { dataRows, outsideCells, tableOf } from './table.ts';
import { blocks, type Element, headings, isElement, type Node, squeeze } from './tree.ts';

export interface Settings {
  readonly resolve: Resolve;
  readonly omitted: ReadonlySet<Node>;
  readonly images: boolean;
}

/** Each level of list or quote lengthens every line within it, so deeper ones are written flat. */
const maxNesting = 8;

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
    const { name } = element;
    const { resolve, images } = this.#settings;
    const atom = formulaOf(element) ?? (images ? imageOf(element, resolve) : undefined);
    if (atom) this.#runs.push({ text: atom, style: { ...style, kind: 'markdown' } });
    else if (name === 'br') this.#runs.push({ text: '\n', style });
    else if (blocks.has(name) || isCodeBlock(element)) {
      this.#endParagraph();
      const block = this.#isOneLine ? undefined : this.#block(element, style);
      if (block === undefined) this.write(contentOf(element), styleOf(element, style, resolve));
      else if (block) this.#blocks.push(block);
    } else this.#visit(contentOf(element), styleOf(element, style, resolve));
  }

  /** Nothing for an element that only groups others. */
  #block(element: Element, style: Style): string | undefined {
    const { name, children } = element;
    if (isCodeBlock(element)) return codeBlock(element);
    if (name === 'table') return this.#table(element, style);
    if (headings.has(name)) {
      const text = this.#line(element, { ...style, link: style.link ?? style.headingLink });
      return text && `${'#'.repeat(Number(name[1]))} ${text}`;
    }
    if (this.#nesting >= maxNesting) return undefined;
    if (lists.has(name)) return listOf(element, (item) => this.#nested([item], style));
    return name === 'blockquote' ? quoteOf(this.#nested(children, style)) : undefined;
  }

  #table(table: Element, style: Style): string | undefined {
    const rows = dataRows(table);
    if (!rows) return undefined;
    this.write(outsideCells(table), style);
    return tableOf(rows, (cell) => this.#line(cell, style));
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
