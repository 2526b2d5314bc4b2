import * as z from 'zod';
import { isRecord } from './snapshot.ts';

type Issue = z.core.$ZodIssue;

/**
 * The keys of a valid input that its schema would drop in silence, as a plain `z.object` does. The call would then do
 * something else than was asked.
 */
export function strayKeys(schema: z.core.$ZodType, value: unknown, path: PropertyKey[] = []): Issue[] {
  if (typeof value !== 'object' || value === null) return [];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const within = (schemaAt: (key: string) => z.core.$ZodType | null | undefined) =>
    Object.entries(value).flatMap(([key, item]) => {
      const inner = typeof item === 'object' && schemaAt(key);
      return inner ? strayKeys(inner, item, [...path, Array.isArray(value) ? Number(key) : key]) : [];
    });

  switch (def.type) {
    case 'object': {
      const keys =
        def.catchall || !isRecord(value) ? [] : Object.keys(value).filter((key) => !Object.hasOwn(def.shape, key));
      if (keys.length > 0) return [{ code: 'unrecognized_keys', keys, path, message: '' }];
      return within((key) => (Object.hasOwn(def.shape, key) ? def.shape[key] : def.catchall));
    }
    case 'array':
      return within(() => def.element);
    case 'tuple':
      return within((key) => def.items[Number(key)] ?? def.rest);
    case 'record':
      return within(() => def.valueType);
    case 'union': {
      const fitting = def.options.find((option) => z.safeParse(option, value).success);
      return fitting ? strayKeys(fitting, value, path) : [];
    }
    case 'pipe':
      return strayKeys(def.in, value, path);
    case 'lazy':
      return strayKeys(def.getter(), value, path);
    default:
      return 'innerType' in def ? strayKeys(def.innerType, value, path) : [];
  }
}
