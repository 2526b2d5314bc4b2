import type * as z from 'zod';
import { Failure } from '../../contract/failure.ts';
import type { Tool } from '../../contract/tool.ts';
import { explainInput } from './explain-input.ts';
import { isRecord, snapshot, valueAt } from './snapshot.ts';
import { strayKeys } from './stray-keys.ts';

type Issue = z.core.$ZodIssue;

/** Each round can uncover faults one level further in, as in an array sent as text whose numbers are text too. */
const mostRounds = 8;

/**
 * Validates a snapshot, and puts right in it what models really send. Only a value that the schema refuses is touched,
 * so text that looks like a number stays text wherever text is wanted.
 */
export function parseInput(tool: Tool, given: unknown): { input: unknown; repaired: unknown } {
  const root = { value: given };
  for (let round = 0; ; round++) {
    const { data, error } = tool.input.safeParse(root.value);
    const issues = error?.issues ?? strayKeys(tool.input, root.value);
    if (issues.length === 0) return { input: data, repaired: round === 0 ? root.value : snapshot(root.value) };
    if (round === mostRounds || !repairAll(root, ['value'], issues)) {
      throw new Failure('invalid_input', explainInput(tool, issues, root.value));
    }
  }
}

function repairAll(root: object, from: PropertyKey[], issues: readonly Issue[]): boolean {
  return issues.map((issue) => repair(root, [...from, ...issue.path], issue)).includes(true);
}

function repair(root: object, path: PropertyKey[], issue: Issue): boolean {
  const holder = valueAt(root, path.slice(0, -1));
  const key = path.at(-1) ?? '';
  if (typeof holder !== 'object' || holder === null) return false;
  const value = valueAt(holder, [key]);

  if (value === null) return isRecord(holder) && Reflect.deleteProperty(holder, key);
  if (issue.code === 'invalid_union') {
    const nearestFirst = issue.errors.toSorted((one, other) => one.length - other.length);
    return nearestFirst.some((issues) => repairAll(root, path, issues));
  }
  const meant = typeof value === 'string' ? decode(value) : undefined;
  return meant !== undefined && wants(issue, meant) && Reflect.set(holder, key, meant);
}

function wants(issue: Issue, meant: unknown): boolean {
  if (issue.code === 'invalid_value') return issue.values.some((value) => value === meant);
  if (issue.code !== 'invalid_type') return false;
  if (Array.isArray(meant)) return issue.expected === 'array' || issue.expected === 'tuple';
  return issue.expected === typeof meant || (isRecord(meant) && issue.expected === 'record');
}

function decode(written: string): unknown {
  const text = written.trim();
  if (/^(?:true|false)$/i.test(text)) return text.length === 4;
  if (/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text)) {
    const losesDigits = /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(Number(text));
    return losesDigits ? undefined : Number(text);
  }
  try {
    return /^[[{]/.test(text) ? snapshot(JSON.parse(text)) : undefined;
  } catch (error) {
    if (error instanceof Failure) throw error;
    return undefined;
  }
}
