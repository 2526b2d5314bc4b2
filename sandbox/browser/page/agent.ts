import { agentName, type ElementAccess, type Match, type PageAgent } from '../agent-api.ts';
import { aim, aimThrough } from './aim.ts';
import { focus, select } from './fields.ts';
import { canBeSeen, find } from './find.ts';
import { Outline } from './outline.ts';
import { isPassword, watchPasswords } from './passwords.ts';
import { PressGuard } from './press-guard.ts';
import { Refs } from './refs.ts';
import { describe, isChecked, isField } from './roles.ts';
import { scroll } from './scroll.ts';
import { isVisible, openModal } from './tree.ts';

const mostMatches = 10;
const longestText = 5_000_000;
const isPdf = document.contentType === 'application/pdf';
const pdfAdvice = '[This is a PDF, which a snapshot cannot read. Use web_fetch, or take a screenshot.]';
const gone = { wait: 'is no longer on the page' };

function createAgent(): PageAgent & ElementAccess {
  const [refs, frames, presses] = [new Refs(), new Refs(), new PressGuard()];
  function withElement<T>(ref: number, use: (element: Element) => T, among = refs): T | undefined {
    const element = among.get(ref);
    return element && use(element);
  }
  watchPasswords();
  let isDownloading = false;
  const { navigation, scheduler } = globalThis as { navigation?: EventTarget; scheduler?: Scheduler };
  navigation?.addEventListener('navigate', (event) => {
    isDownloading ||= typeof Reflect.get(event, 'downloadRequest') === 'string';
  });

  function matchOf(element: Element): Match {
    const field = (element instanceof HTMLLabelElement && element.control) || element;
    return {
      ref: refs.of(element),
      element: describe(element),
      url: /^https?:/.test(location.href) ? location.href : origin,
      visible: canBeSeen(element),
      password: isPassword(field),
      checked: isChecked(field),
    };
  }

  return {
    find(query, next) {
      refs.next = next;
      try {
        const found = find(query, refs);
        const seen: Element[] = [];
        for (const element of found) if (canBeSeen(element) && seen.push(element) === mostMatches) break;
        return { matches: (seen.length > 0 ? seen : found.slice(0, mostMatches)).map(matchOf), next: refs.next };
      } catch (error) {
        if (error instanceof DOMException && error.name === 'SyntaxError') return { matches: [], invalid: true, next };
        throw error;
      }
    },
    outline(options, next) {
      if (isPdf) return { lines: [pdfAdvice], cut: false, next };
      refs.next = next;
      const root = options.root === undefined ? (openModal() ?? document.documentElement) : refs.get(options.root);
      const { lines, cut } = root ? new Outline(root, options, refs, frames) : { lines: [], cut: false };
      return { lines, cut, next: refs.next };
    },
    text(query) {
      const found = find(query, refs);
      return (found.some(isVisible) ? found.filter(isVisible) : found).map(textIn).join('\n').slice(0, longestText);
    },
    html: () => document.documentElement.outerHTML.slice(0, 2 * longestText),
    title: () => document.title.slice(0, 1000) || (isPdf ? 'A PDF' : ''),
    aim(ref, need) {
      const aimed = withElement(ref, (element) => aim(element, need)) ?? gone;
      if (need === 'click' && 'point' in aimed) withElement(ref, (element) => presses.expect(element));
      return aimed;
    },
    aimThrough: (frame, point) => withElement(frame, (element) => aimThrough(element, point), frames) ?? gone,
    missed: () => presses.missed(),
    focus: (ref, how) => withElement(ref, (element) => focus(element, how)) ?? 'lost',
    select: (ref, choice) => withElement(ref, (element) => select(element, choice)) ?? { options: [] },
    isFileInput: (ref) => refs.get(ref)?.matches('input[type=file]') ?? false,
    box: (ref) => withElement(ref, (element) => element.getBoundingClientRect().toJSON()),
    view() {
      const { scrollWidth: width, scrollHeight: height } = document.scrollingElement ?? document.documentElement;
      const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
      return { viewport, page: { x: 0, y: 0, width, height } };
    },
    scroll: (ref, by, pixels) => scroll(ref === undefined ? undefined : refs.get(ref), by, pixels),
    async pause(forFrames) {
      await new Promise((resume) => {
        if (forFrames) requestAnimationFrame(() => requestAnimationFrame(resume));
        // A frame that is out of sight is not drawn.
        const delay = forFrames ? 100 : 0;
        setTimeout(resume, delay);
        // Timers never fire in a sandboxed document.
        scheduler?.postTask(() => resume(undefined), { delay: delay + 20 });
      });
      const started = isDownloading;
      isDownloading = false;
      return started;
    },
    storage: () => (/^https?:/.test(origin) ? { origin, items: { ...localStorage } } : undefined),
    elementOf: (ref) => refs.get(ref),
    numberFrame: (element) => frames.of(element as Element),
  };
}

function textIn(element: Element): string {
  if (isPassword(element)) return '';
  if (isField(element)) return (element as HTMLInputElement).value;
  return element instanceof HTMLElement ? element.innerText : (element.textContent ?? '');
}

if (!Reflect.has(globalThis, Symbol.for(agentName))) Reflect.set(globalThis, Symbol.for(agentName), createAgent());
