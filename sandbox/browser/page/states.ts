import { isPassword } from './passwords.ts';
import { isChecked, isDisabled, oneLine, quoted } from './roles.ts';

const mostOptions = 25;
const flags = ['expanded', 'selected', 'pressed', 'invalid'];

/** What follows an element's name in an outline. */
export function statesOf(element: Element): string {
  const states = [
    valueIn(element),
    isChecked(element) && 'checked',
    isDisabled(element) && 'disabled',
    ...flags.filter((flag) => element.getAttribute(`aria-${flag}`) === 'true'),
  ];
  return states.flatMap((state) => (state ? ` ${state}` : [])).join('');
}

/** What tells an icon without a name from the next one. A URL's query is left out: it is long, and may hold a token. */
export function hintOf(element: Element): string {
  const hint = (kind: string, text: string | null) => (text ? ` ${kind}=${quoted(oneLine(text).slice(0, 40))}` : '');
  if (leadsAway(element)) {
    const { host, protocol, pathname } = element;
    return hint('to', (host === location.host ? '' : host || protocol) + pathname);
  }
  const icon = element.querySelector('[class*=icon], i[class]') ?? element;
  return hint('id', element.id) || hint('class', icon.getAttribute('class'));
}

export const leadsAway = (element: Element): element is HTMLAnchorElement =>
  element instanceof HTMLAnchorElement && /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '');

export const optionsOf = (select: HTMLSelectElement) => [...select.options].map(({ label }) => oneLine(label));

function valueIn(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions].map(({ label }) => oneLine(label)).join(', ');
    const options = optionsOf(element);
    const more = options.length > mostOptions ? ` | and ${options.length - mostOptions} more` : '';
    return `value=${quoted(chosen)} options: ${options.slice(0, mostOptions).join(' | ')}${more}`;
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (/^(?:checkbox|radio|button|submit|reset|image)$/.test(element.type) || !element.value) return undefined;
    return isPassword(element) ? 'filled' : `value=${quoted(element.value.replace('C:\\fakepath\\', ''))}`;
  }
  const text = element instanceof HTMLElement && element.isContentEditable && oneLine(element.innerText);
  return text ? `value=${quoted(text)}` : undefined;
}
