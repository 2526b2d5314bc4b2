import * as z from 'zod';

export const contentTypes = ['html', 'svg', 'markdown', 'text'] as const;
export type ContentType = (typeof contentTypes)[number];

export const canvasLimits = { frameBytes: 256 * 1024, frames: 50, canvases: 100 };

export const canvasId = z
  .string()
  .refine((id) => /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u.test(id), 'Use up to 64 letters, digits, "_", "." and "-"');

export interface Frame {
  frame_id: string;
  content_type: ContentType;
  content: string;
  /** ISO 8601. */
  timestamp: string;
}

/** What a viewer is sent. */
export type CanvasNews = { canvas_id: string } & (
  | { type: 'frame'; frame: Frame }
  | { type: 'clear' }
  | { type: 'eval'; expression: string }
);

/** The canvases of a home, which all of its processes share. */
export interface Canvases {
  /** The latest first. */
  list(): Promise<string[]>;
  current(id: string): Promise<Frame | undefined>;
  /** Oldest first. */
  history(id: string): Promise<Frame[]>;
  /** Fails with `too_large` or `too_many_canvases`. */
  render(id: string, type: ContentType, content: string): Promise<Frame>;
  clear(id: string): Promise<void>;
  /** Has the viewers evaluate an expression in the frame. */
  announce(id: string, expression: string): Promise<void>;
  /** Hears what happens from now on. Returns a way to stop. */
  watch(listener: (news: CanvasNews) => void): Promise<() => void>;
}

/** Handed to a tool that declares `canvas`, for the canvas that it names. */
export interface Canvas {
  current(): Promise<Frame | undefined>;
  render(type: ContentType, content: string): Promise<Frame>;
  clear(): Promise<void>;
  /** In an isolate whose `document` is the current frame. Gives JSON, and fails with `eval_error` or `eval_limit`. */
  evaluate(expression: string): Promise<unknown>;
}
