import { Failure } from '../../contract/failure.ts';

const largest = 16 * 2 ** 20;
const deepest = 64;

/**
 * A copy of the arguments as JSON data, so that what is judged, recorded and run cannot differ, whatever the caller
 * does with its own object afterwards. It stops as soon as a limit is passed.
 */
export function snapshot(input: unknown): unknown {
  let room = largest;

  function spend(bytes: number): void {
    room -= bytes;
    if (room < 0) throw new Failure('invalid_input', 'The arguments are over 16 MiB. Send them in several calls.');
  }

  function copy(given: unknown, name: string, depth: number): unknown {
    const value = hasJson(given) ? given.toJSON() : given;
    spend(typeof value === 'string' ? Buffer.byteLength(value) + 2 : 2);
    if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
    if (value === null || value === undefined) return null;
    if (typeof value !== 'object' || (Symbol.iterator in value && !Array.isArray(value))) {
      throw new Failure(
        'invalid_input',
        `${name} is not JSON. Use text, finite numbers, booleans, arrays and objects.`,
      );
    }
    if (depth > deepest) throw new Failure('invalid_input', 'The arguments nest deeper than 64 levels. Flatten them.');
    if (Array.isArray(value)) return Array.from(value, (item) => copy(item, name, depth + 1));

    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    for (const entry of entries) {
      spend(Buffer.byteLength(entry[0]) + 2);
      entry[1] = copy(entry[1], entry[0], depth + 1);
    }
    return Object.fromEntries(entries);
  }

  return copy(input, 'The input', 1) ?? {};
}

function hasJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === 'object' && value !== null && 'toJSON' in value && typeof value.toJSON === 'function';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The same text for the same data, in whatever order its keys were written. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const members = Object.keys(value).sort();
  return `{${members.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
}

export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  const step = (holder: unknown, key: PropertyKey) =>
    typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;
  return path.reduce(step, root);
}
