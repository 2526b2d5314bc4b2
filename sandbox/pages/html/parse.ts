import { Tokenizer } from 'htmlparser2';
import { OpenElements } from './open-elements.ts';
import { type Element, names, squeeze, textOf } from './tree.ts';
import { unveil } from './unveil.ts';

export interface Page {
  readonly body: Element;
  readonly title: string;
  readonly base: string | undefined;
  /** The source of each JSON-LD script. */
  readonly linkedData: readonly string[];
  /** Its Open Graph type. */
  readonly kind: string | undefined;
}

/** These two are searched once for each of many elements, so their length must be bounded. */
const longestTitle = 500;
const longestClass = 500;

/** Most of a page's attributes are data for its scripts, and keeping them is a large part of the cost of parsing. */
const wanted = names(`
  alt alttext aria-expanded aria-level class colspan content data-lang data-language display encoding hidden href id itemprop itemtype open
  property role rowspan src start style type`);

/** Only htmlparser2's tokenizer is used: its parser takes quadratic time on deeply nested tags. */
export function parse(html: string): Page {
  const tree = new OpenElements();
  let title: Element | undefined;
  let sharedTitle: string | undefined;
  let base: string | undefined;
  let kind: string | undefined;
  const scripts: Element[] = [];
  let name = '';
  const none: Record<string, string> = {};
  let attributes = none;
  let attribute = '';
  let isWanted = false;
  let value = '';

  const nameAt = (start: number, end: number) => html.slice(start, end).toLowerCase();
  const ignore = () => {};

  function open() {
    const element = tree.open(name, attributes);
    if (name === 'title' && !tree.inDrawing) title ??= element;
    if (name === 'meta' && attributes.property === 'og:title') sharedTitle ??= attributes.content;
    if (name === 'meta' && attributes.property === 'og:type') kind ??= attributes.content;
    if (element && attributes.type === 'application/ld+json') scripts.push(element);
    if (name === 'base') base ??= attributes.href;
  }

  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        name = nameAt(start, end);
        attributes = none;
      },
      onattribname(start, end) {
        attribute = nameAt(start, end);
        isWanted = wanted.has(attribute);
        value = '';
      },
      onattribdata(start, end) {
        if (isWanted) value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        if (isWanted) value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        if (!isWanted) return;
        if (attributes === none) attributes = {};
        attributes[attribute] ??= attribute === 'class' ? value.slice(0, longestClass) : value;
      },
      onopentagend: open,
      onselfclosingtag() {
        open();
        if (tree.inDrawing) tree.close(name);
      },
      onclosetag: (start, end) => tree.close(nameAt(start, end)),
      ontext: (start, end) => tree.text(html.slice(start, end)),
      ontextentity: (codePoint) => tree.text(String.fromCodePoint(codePoint)),
      isInForeignContext: () => tree.inDrawing,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  unveil(tree);
  const titleText = squeeze(textOf(title ?? '')) || squeeze(sharedTitle ?? '');
  return {
    body: tree.root,
    title: titleText.slice(0, longestTitle).toWellFormed(),
    base,
    linkedData: scripts.map(textOf),
    kind,
  };
}
