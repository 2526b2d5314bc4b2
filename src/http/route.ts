import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod';
import { Failure } from '../contract/failure.ts';
import type { JsonReader } from './read-json.ts';
import type { Bearer, Role } from './tokens.ts';

export type HttpContext = Context<{ Bindings: HttpBindings }>;

/** One entry gives the routing, the validation and the OpenAPI description. */
export interface Route<Params extends z.ZodObject = z.ZodObject, Body extends z.ZodType = z.ZodType> {
  method: 'get' | 'post' | 'delete';
  /** As OpenAPI writes it: `/api/calls/{id}`. */
  path: string;
  /** Without one, any valid token will do. */
  role?: Role;
  summary: string;
  /** Those of the path and of the query together. */
  params?: Params;
  body?: Body;
  /** In bytes. The default is 1 MiB. */
  largestBody?: number;
  /** By status. */
  replies: Record<number, string | [description: string, schema: z.ZodType]>;
  handle(request: {
    params: z.output<Params>;
    body: z.output<Body>;
    /** Of the body, in bytes. */
    size: number;
    bearer: Bearer;
    context: HttpContext;
  }): Promise<Response | Reply>;
}

export type Reply = [status: ContentfulStatusCode, json: unknown];

export const route = <Params extends z.ZodObject, Body extends z.ZodType>(entry: Route<Params, Body>): Route => entry;

export async function serveRoute(
  entry: Route,
  bearer: Bearer,
  context: HttpContext,
  readJson: JsonReader,
): Promise<Response> {
  const { req, env } = context;
  const params = entry.params ? checked(entry.params, { ...req.query(), ...req.param() }) : {};
  const read = entry.body && (await readJson(env.incoming, entry.largestBody ?? 2 ** 20));
  const body = entry.body && checked(entry.body, read?.json);
  const reply = await entry.handle({ params, body, size: read?.size ?? 0, bearer, context });
  return Array.isArray(reply)
    ? new Response(JSON.stringify(reply[1]), { status: reply[0], headers: { 'content-type': 'application/json' } })
    : reply;
}

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const faults = error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${z.core.toDotPath(path) || 'the request'}: ${message.slice(0, 200)}`);
  throw new Failure('invalid_input', `${faults.join('; ')}. See /openapi.json.`);
}
