import * as z from 'zod';

export const file = z.string().min(1);
export const folder = z.string().default('.');
export const encoding = z.string().optional();

export const paging = (limit: number) => ({
  limit: z.int().min(1).default(limit),
  offset: z.int().min(0).default(0),
});

/** Short of the minute after which MCP clients give up, so that the model hears why a search ended. */
export const searchSeconds = 45;

export const readsAndWrites = ({ path }: { path: string }) =>
  [
    { kind: 'files.read', path },
    { kind: 'files.write', path },
  ] as const;
