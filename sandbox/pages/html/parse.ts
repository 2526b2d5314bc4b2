import { Tokenizer } from 'htmlparser2';
import { OpenElements } from './open-elements.ts';
import { type Element, squeeze, textOf } from './tree.ts';

export interface Page {
  readonly body: Element;
  readonly title: string;
  readonly base: string | undefined;
}

const longestTitle = 500;

/** Only htmlparser2's tokenizer is used: its parser takes quadratic time on deeply nested tags. */
export function parse(html: string): Page {
  const tree = new OpenElements();
  let title: Element | undefined;
  let sharedTitle: string | undefined;
  let base: string | undefined;
  let name = '';
  let attributes: Record<string, string> = {};
  let attribute = '';
  let value = '';

  const nameAt = (start: number, end: number) => html.slice(start, end).toLowerCase();
  const ignore = () => {};

  function open() {
    const element = tree.open(name, attributes);
    if (name === 'title' && !tree.inDrawing) title ??= element;
    if (name === 'meta' && attributes.property === 'og:title') sharedTitle ??= attributes.content;
    if (name === 'base') base ??= attributes.href;
  }

  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        name = nameAt(start, end);
        attributes = {};
      },
      onattribname(start, end) {
        attribute = nameAt(start, end);
        value = '';
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        attributes[attribute] ??= value;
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
  const titleText = squeeze(textOf(title ?? '')) || squeeze(sharedTitle ?? '');
  return { body: tree.root, title: titleText.slice(0, longestTitle).toWellFormed(), base };
}
