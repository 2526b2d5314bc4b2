/** Controls, bidirectional marks, and characters that take no room: each can make text read as something it is not. */
const unseen = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

/** Spells out what a terminal or a page would hide or act on. Newlines and tabs stay. */
export function visible(text: string): string {
  return text.replace(unseen, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
