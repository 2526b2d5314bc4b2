import { readFileSync } from 'node:fs';
import { bundled } from '../../workers/bundled.ts';
import { agentName } from '../agent-api.ts';

export const agent = `globalThis[Symbol.for('${agentName}')]`;

export const readAgentScript = () => readFileSync(bundled('page-agent'), 'utf8');

/** Calls the agent through a back end's way to evaluate an expression, and puts it in a frame that has none yet. */
export async function callAgent(
  evaluate: (expression: string) => Promise<unknown>,
  script: string,
  method: string,
  args: unknown[],
): Promise<never> {
  const values = args.map((value) => JSON.stringify(value) ?? 'undefined');
  const call = `Promise.resolve(${agent}.${method}(${values})).then((value) => JSON.stringify({ value }))`;
  const reply = (await evaluate(`${agent} && ${call}`)) ?? (await evaluate(`(() => { ${script}; return ${call}; })()`));
  // `PageFrame.call` gives the type for each method.
  return JSON.parse(String(reply)).value as never;
}
