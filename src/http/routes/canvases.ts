import * as z from 'zod';
import { type Canvases, canvasId, contentTypes } from '../../contract/canvas.ts';
import { Failure } from '../../contract/failure.ts';
import { route } from '../route.ts';
import { frame } from '../schemas.ts';

const params = z.object({ id: canvasId });
const named = z.object({ canvas_id: z.string() });

export const canvasRoutes = (canvases: Canvases) => [
  route({
    method: 'get',
    path: '/api/canvas',
    role: 'operator',
    summary: 'List the canvases, latest first',
    replies: { 200: ['Their ids', z.object({ canvases: z.array(z.string()) })] },
    handle: async () => [200, { canvases: await canvases.list() }],
  }),
  route({
    method: 'get',
    path: '/api/canvas/{id}',
    role: 'operator',
    summary: 'Get the current frame. A WebSocket on /ws/canvas/{id} gets each new one',
    params,
    replies: { 200: ['The frame', named.extend({ frame })] },
    async handle({ params: { id } }) {
      const current = await canvases.current(id);
      if (!current) throw new Failure('not_found', `The canvas "${id}" is empty. Render something on it first.`);
      return [200, { canvas_id: id, frame: current }];
    },
  }),
  route({
    method: 'get',
    path: '/api/canvas/{id}/history',
    role: 'operator',
    summary: 'Get the last 50 frames, oldest first',
    params,
    replies: { 200: ['The frames', named.extend({ frames: z.array(frame) })] },
    handle: async ({ params: { id } }) => [200, { canvas_id: id, frames: await canvases.history(id) }],
  }),
  route({
    method: 'post',
    path: '/api/canvas/{id}',
    role: 'operator',
    summary: 'Render a frame of at most 256 KiB',
    params,
    body: z.strictObject({ content: z.string(), content_type: z.enum(contentTypes).default('html') }),
    // JSON may spend six bytes on one.
    largestBody: 2 * 2 ** 20,
    replies: { 201: ['The frame', named.extend({ frame })] },
    handle: async ({ params: { id }, body }) => [
      201,
      { canvas_id: id, frame: await canvases.render(id, body.content_type, body.content) },
    ],
  }),
  route({
    method: 'delete',
    path: '/api/canvas/{id}',
    role: 'operator',
    summary: 'Drop the frame and its history',
    params,
    replies: { 200: ['Done', named.extend({ status: z.literal('cleared') })] },
    handle: ({ params: { id } }) => canvases.clear(id).then(() => [200, { canvas_id: id, status: 'cleared' }]),
  }),
];
