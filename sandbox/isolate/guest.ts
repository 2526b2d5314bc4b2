// Runs inside an isolate, which has the language and nothing of Node.
import './atob.ts';
import { parseHTML } from 'linkedom/worker';

const longestResult = 1_000_000;

function setDocument(html: string): void {
  const { document } = parseHTML(html);
  const quiet = () => {};
  Object.assign(globalThis, { document, window: globalThis, console: { log: quiet, warn: quiet, error: quiet } });
}

/** An element is given as its markup, and a list of nodes as an array. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

function withoutNodes(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  return typeof original === 'object' && original && 'nodeType' in original ? String(original) : plain(key, value);
}

/** Only text leaves the isolate. */
async function evaluate(expression: string): Promise<string> {
  try {
    // biome-ignore lint/security/noGlobalEval: evaluating the agent's expression is the isolate's whole job
    const json = JSON.stringify({ value: await globalThis.eval(expression) }, withoutNodes);
    return json.length > longestResult ? JSON.stringify({ error: 'The value is over 1 MB as JSON' }) : json;
  } catch (error) {
    return JSON.stringify({ error: String(error).slice(0, 2000) });
  }
}

Object.assign(globalThis, { setDocument, evaluate });
