import type { Query } from '../../src/contract/browser.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Match {
  ref: number;
  /** Its role and name. */
  element: string;
  /** The URL of its frame, or the origin of one that has none of its own. */
  url: string;
  visible: boolean;
  password: boolean;
  checked: boolean;
}

/** `next` is the first number that no ref has had yet, in any frame. */
export interface Numbered {
  next: number;
}

export interface OutlineOptions {
  root?: number;
  interactiveOnly?: boolean;
  depth?: number;
}

/** A frame's own outline goes in its place. */
export type OutlineLine = string | { frame: number; indent: string };

export type Need = 'hover' | 'click' | 'type' | 'select';

/** `wait` says what stands in the way for now, and `never` what always will. */
export type Aim = { point: Point; scrolled: boolean } | { wait: string } | { never: string };

/** The most refs that one call of the agent hands out. */
export const mostRefs = 5000;

/** The script that runs in each frame. Every back end drives the same one, so all see a page alike. */
export interface PageAgent {
  /** At most ten matches, the visible ones first. */
  find(query: Query, next: number): Numbered & { matches: Match[]; invalid?: true };
  outline(options: OutlineOptions, next: number): Numbered & { lines: OutlineLine[]; cut: boolean };
  /** Of a ref, or of all that a CSS selector matches. */
  text(query: Query): string;
  html(): string;
  title(): string;
  /** Scrolls to an element, and finds where it can be hit. For `click`, a press that lands elsewhere is then swallowed. */
  aim(ref: number, need: Need): Aim;
  /** The same point, in the frame that holds this one. */
  aimThrough(frame: number, point: Point): Aim;
  /** Says whether the last press was swallowed. */
  missed(): boolean;
  /** Gives the keyboard to an element. `set` means that the value is in, since such a field takes no typing. */
  focus(ref: number, how: { replaceWith?: string; atEnd?: boolean }): 'focused' | 'set' | 'refused' | 'lost';
  select(ref: number, choice: string): { chosen: string } | { options: string[] };
  isFileInput(ref: number): boolean;
  /** In the frame's viewport. */
  box(ref: number): Box | undefined;
  view(): { viewport: Box; page: Box };
  scroll(ref: number | undefined, by: Point, pixels?: number): { at: Point; most: Point };
  /** Lets the page's pending tasks run, or its next two frames. Says whether a download has been set off. */
  pause(frames?: boolean): Promise<boolean>;
  storage(): { origin: string; items: Record<string, string> } | undefined;
}

/** For a back end that holds an element or a frame by a handle of its own. */
export interface ElementAccess {
  elementOf(ref: number): unknown;
  numberFrame(element: unknown): number;
}

/** A name could be taken by an element's id. */
export const agentName = 'toolwarden';
