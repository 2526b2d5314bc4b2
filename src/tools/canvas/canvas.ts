import * as z from 'zod';
import { canvasId, contentTypes, type Frame } from '../../contract/canvas.ts';
import { Failure } from '../../contract/failure.ts';
import { defineTool } from '../../contract/tool.ts';

export interface CanvasData {
  canvas_id: string;
  frame?: Omit<Frame, 'content'> & { content?: string };
  result?: unknown;
}

export const canvas = defineTool({
  name: 'canvas',
  description:
    "Show content on a live canvas in the user's dashboard, with no network. snapshot gives the current frame, " +
    'and eval runs a JavaScript expression on its document.',
  input: z.strictObject({
    action: z.enum(['render', 'snapshot', 'clear', 'eval']),
    canvas_id: canvasId.default('default'),
    content_type: z.enum(contentTypes).default('html'),
    content: z.string().optional(),
    expression: z.string().max(65_536).optional(),
  }),
  effects: ({ canvas_id }) => [{ kind: 'canvas', id: canvas_id }],
  async run(
    { action, canvas_id, content_type, content, expression },
    { canvas },
  ): Promise<{ text: string; data: CanvasData }> {
    if (action === 'render') {
      const { content: _, ...frame } = await canvas.render(content_type, needed(content, 'content', action));
      return { text: `Rendered on the canvas "${canvas_id}".`, data: { canvas_id, frame } };
    }
    if (action === 'eval') {
      const result = await canvas.evaluate(needed(expression, 'expression', action));
      return {
        text: typeof result === 'string' ? result : String(JSON.stringify(result)),
        data: { canvas_id, result },
      };
    }
    if (action === 'clear') await canvas.clear();
    const frame = await canvas.current();
    return { text: frame?.content ?? `The canvas "${canvas_id}" is empty.`, data: { canvas_id, frame } };
  },
});

function needed(value: string | undefined, name: string, action: string): string {
  if (value === undefined) throw new Failure('invalid_input', `${name} is required for ${action}. Call again with it.`);
  return value;
}
