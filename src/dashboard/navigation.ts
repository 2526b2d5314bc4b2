import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

export interface Place {
  view: string;
  id?: string;
  query: Record<string, string>;
}

export function linkTo({ view, id, query = {} }: Partial<Place>): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return `#/${view}${id ? `/${encodeURIComponent(id)}` : ''}${search && `?${search}`}`;
}

export const goTo = (place: Partial<Place>) => location.replace(linkTo(place));

function currentPlace(): Place {
  const { pathname, searchParams } = new URL(`http://any/${location.hash.replace(/^#\/*/, '')}`);
  const [, view, id] = pathname.split('/');
  return {
    view: view || 'inbox',
    id: id && (new URLSearchParams(`id=${id}`).get('id') ?? ''),
    query: Object.fromEntries(searchParams),
  };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => addEventListener('hashchange', () => setPlace(currentPlace())), []);
  return place;
}

/** Single keys, except while typing. A key that is held down acts once, unless it only moves. */
export function useKeys(actions: Record<string, (() => unknown) | false | undefined>): void {
  useLayoutEffect(() => {
    function hear(event: KeyboardEvent): void {
      const action = Object.hasOwn(actions, event.key) && actions[event.key];
      const isTyping = event.target instanceof Element && event.target.matches('input, select, textarea');
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat || /^[jk]$/.test(event.key)) action();
    }
    addEventListener('keydown', hear);
    return () => removeEventListener('keydown', hear);
  });
}

/** `j` and `k`, for a list. */
export function stepping(ids: string[], current: string | undefined, choose: (id: string) => void) {
  const step = (by: number) => () => {
    const next = ids[Math.max(0, Math.min(ids.length - 1, ids.indexOf(current ?? '') + by))];
    if (next) choose(next);
    requestAnimationFrame(() =>
      document.querySelector('.list [aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
    );
  };
  return { j: step(1), k: step(-1) };
}
