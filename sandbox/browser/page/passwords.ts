/** Set on the element, since nothing else lasts exactly as long. */
const mark = Symbol('password');

/** A "show password" button changes the field's type, and it is a password all the same. */
export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === 'password') Reflect.set(element, mark, true);
  if (Reflect.has(element, mark) || element.autocomplete.endsWith('-password')) return true;
  return element.type === 'text' && /passw(?:or)?d/i.test(`${element.name} ${element.id}`);
}

/** For a field that is unveiled before anything has looked at it. */
export function watchPasswords(): void {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue === 'password') Reflect.set(target, mark, true);
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}
