import { agentName } from '../agent-api.ts';
import { agent, callAgent } from '../engine/agent-script.ts';
import type { PageFrame } from '../engine/driver.ts';
import { unlessNavigated } from '../engine/finder.ts';
import type { Bidi } from './bidi.ts';
import type { RemoteValue, Results } from './protocol.ts';
import type { Tab } from './tab.ts';

/** The page's scripts can neither see nor change what runs in a sandbox. */
const inSandbox = (context: string) => ({ target: { context, sandbox: agentName }, awaitPromise: true });

function resultOf(reply: Results['script.evaluate']): RemoteValue {
  if (reply.type === 'exception') throw new Error(reply.exceptionDetails.text);
  return reply.result;
}

export const evaluate = (bidi: Bidi, context: string, expression: string) =>
  bidi.send('script.evaluate', { ...inSandbox(context), expression }).then(resultOf);

export class BidiFrame implements PageFrame {
  readonly context: string;
  readonly parent?: { frame: PageFrame; number: number };
  readonly #tab: Tab;
  readonly #script: string;

  constructor(tab: Tab, context: string, script: string, parent?: BidiFrame['parent']) {
    [this.#tab, this.context, this.#script, this.parent] = [tab, context, script, parent];
  }

  evaluate = (expression: string, ms?: number) =>
    this.#tab.guard(() => evaluate(this.#tab.bidi, this.context, expression), ms);

  readonly call: PageFrame['call'] = (method, ...args) =>
    callAgent(async (code) => (await this.evaluate(code)).value, this.#script, method, args);

  async children(): Promise<Map<number, PageFrame>> {
    const { contexts } = await this.#tab.send('browsingContext.getTree', { root: this.context, maxDepth: 1 });
    const numbering = (contexts[0]?.children ?? []).map(async ({ context }) => {
      const number = await this.#numberOf(context).catch(unlessNavigated);
      if (number === undefined) return [];
      return [[number, new BidiFrame(this.#tab, context, this.#script, { frame: this, number })] as const];
    });
    return new Map((await Promise.all(numbering)).flat());
  }

  async #numberOf(child: string): Promise<number | undefined> {
    const locator = { type: 'context', value: { context: child } };
    const { nodes } = await this.#tab.send('browsingContext.locateNodes', { context: this.context, locator });
    const reply = await this.#tab.send('script.callFunction', {
      ...inSandbox(this.context),
      functionDeclaration: `(element) => element && ${agent}?.numberFrame(element)`,
      arguments: nodes.map(({ sharedId }) => ({ sharedId })),
    });
    return resultOf(reply).value as number | undefined;
  }
}
