import type * as z from 'zod';
import type { WebReply } from '../contract/network.ts';

/** A service's reply, if it is JSON of that shape. */
export function jsonOfBody<Schema extends z.ZodType>({ body }: WebReply, schema: Schema): z.output<Schema> | undefined {
  try {
    return schema.safeParse(JSON.parse(new TextDecoder().decode(body)), { jitless: true }).data;
  } catch {
    return undefined;
  }
}
