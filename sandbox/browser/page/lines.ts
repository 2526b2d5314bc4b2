import type { OutlineLine } from '../agent-api.ts';
import { oneLine } from './roles.ts';

const mostCharacters = 300_000;

interface Link {
  href: string;
  name: string;
}

/** An outline as it is written. Text gathers until something ends its line. */
export class Lines {
  readonly all: OutlineLine[] = [];
  /** Goes before the next line of text. */
  prefix = '';
  readonly #withoutText: boolean;
  #room = mostCharacters;
  #text = '';
  /** Of the last line. */
  #link?: Link;

  constructor(withoutText = false) {
    this.#withoutText = withoutText;
  }

  get isFull(): boolean {
    return this.#room < 0;
  }

  write(text: string): void {
    this.#text += text;
  }

  /** A picture and its caption often link to the same place, and then one line serves for both. */
  add(line: string, indent: string, link?: Link): void {
    this.endText(indent);
    const last = this.#link;
    if (link && last?.href === link.href) {
      if (!link.name || link.name === last.name) return;
      if (!last.name) this.all.pop();
    }
    this.#push(indent + line, link);
  }

  endText(indent: string, keepLines = false): void {
    const text = keepLines ? this.#text.trim() : oneLine(this.#text);
    this.#text = '';
    if (this.#withoutText || !/[\p{L}\p{N}\p{So}\p{Sc}]/u.test(text)) return;
    // A page's text must not pass for a ref.
    this.#push((this.prefix + text.slice(0, mostCharacters)).replace(/^(?=\s*@e\d)/gm, '\\').replace(/^/gm, indent));
    this.prefix = '';
  }

  #push(line: string, link?: Link): void {
    this.all.push(line);
    this.#room -= line.length;
    this.#link = link;
  }
}
