import type { Element } from './tree.ts';

const tagOfRole: ReadonlyMap<string | undefined, string> = new Map([
  ['table', 'table'],
  ['row', 'tr'],
  ['cell', 'td'],
  ['columnheader', 'th'],
  ['rowheader', 'th'],
]);

/** The editors CodeMirror and Monaco set code in `<div>`s. */
const listingClass = /^(?:cm-content|CodeMirror-code|view-lines)(?:\s|$)/;

/** The tag that a `<div>` stands in for, or else the element's own. */
export function tagOf(name: string, attributes: Element['attributes']): string {
  if (name !== 'div') return name;
  const { role, class: classes = '' } = attributes;
  if (role === 'heading') return `h${/^[1-6]$/.exec(attributes['aria-level'] ?? '')?.[0] ?? 2}`;
  return tagOfRole.get(role) ?? (listingClass.test(classes) ? 'pre' : name);
}
