import type { PageAgent } from '../agent-api.ts';
import { oneLine } from './roles.ts';
import { optionsOf } from './states.ts';
import { focused, holds } from './tree.ts';

const fieldOf = (element: Element) => (element instanceof HTMLLabelElement && element.control) || element;

export function focus(element: Element, how: Parameters<PageAgent['focus']>[1]): ReturnType<PageAgent['focus']> {
  const field = fieldOf(element) as HTMLElement;
  const hadFocus = focused() === field;
  field.focus();
  const active = focused();
  // Typing would go to whatever has the focus instead.
  if (!active || !(active === field || (field.isContentEditable && holds(active, field)))) return 'lost';

  if (
    how.replaceWith !== undefined &&
    field instanceof HTMLInputElement &&
    /^(?:date|time|month|week|color|range)/.test(field.type)
  ) {
    const before = field.value;
    field.value = how.replaceWith;
    if (field.value.toLowerCase() === how.replaceWith.toLowerCase()) return announce(field);
    field.value = before;
    return 'refused';
  }
  if (how.replaceWith === undefined && (hadFocus || !how.atEnd)) return 'focused';
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  if (how.atEnd) getSelection()?.modify('move', 'forward', 'documentboundary');
  return 'focused';
}

export function select(element: Element, choice: string): ReturnType<PageAgent['select']> {
  const list = fieldOf(element) as HTMLSelectElement;
  const open = [...list.options].filter((option) => !option.matches(':disabled'));
  const option =
    open.find(({ label }) => oneLine(label) === oneLine(choice)) ??
    open.find(({ value }) => value === choice) ??
    open.find(({ label }) => oneLine(label).toLowerCase() === oneLine(choice).toLowerCase());
  if (!option) return { options: optionsOf(list).slice(0, 50) };
  list.focus();
  option.selected = true;
  announce(list);
  return { chosen: oneLine(option.label) };
}

function announce(field: Element): 'set' {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return 'set';
}
