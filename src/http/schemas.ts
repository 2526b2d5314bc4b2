import * as z from 'zod';
import { contentTypes } from '../contract/canvas.ts';
import { effectClasses } from '../contract/effect.ts';
import { endings } from '../contract/outcome.ts';

/* The shapes of replies, for the OpenAPI description. */

const text = z.string();
const callError = z.object({ code: text, message: text });

export const status = z.enum(['awaiting_approval', 'executing', ...endings]);
export const errorReply = z.object({ error: callError });

export const progress = z.object({
  id: text,
  tool: text,
  status,
  content: z.array(z.looseObject({ type: z.enum(['text', 'image', 'audio']) })).optional(),
  data: z.unknown().optional(),
  error: callError.optional(),
});

export const tool = z.looseObject({
  name: text,
  description: text,
  inputSchema: z.looseObject({}),
  class: z.enum(effectClasses),
});

export const approvalRequest = z.looseObject({
  ...{ id: text, tool: text, session: text, workspace: text, class: z.enum(effectClasses) },
  ...{ summary: text, details: text, diff: text.optional(), requestedAt: text, expiresAt: text },
});

export const callSummary = z.looseObject({
  id: text,
  tool: text,
  status,
  session: text,
  summary: text,
  requestedAt: text,
});
export const frame = z.object({ frame_id: text, content_type: z.enum(contentTypes), content: text, timestamp: text });
