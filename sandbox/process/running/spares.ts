import type { ProcessTree } from './process-tree.ts';

interface Spare {
  plan: string;
  tree: ProcessTree;
  expiry: NodeJS.Timeout;
}

const mostSpares = 4;
const lifeMs = 120_000;

/** For each session, a tree that was started ahead and has run nothing. It is used only for the very same plan. */
export class Spares {
  readonly #spares = new Map<string, Spare>();
  readonly #ending = new Set<Promise<void>>();
  readonly #isUsable: (tree: ProcessTree) => Promise<boolean>;

  constructor(isUsable = async (_tree: ProcessTree) => true) {
    this.#isUsable = isUsable;
  }

  keep(session: string, plan: string, tree: ProcessTree): void {
    this.#discard(session);
    tree.hold(false);
    this.#spares.set(session, { plan, tree, expiry: setTimeout(() => this.#discard(session), lifeMs).unref() });
    for (const oldest of [...this.#spares.keys()].slice(0, -mostSpares)) this.#discard(oldest);
  }

  async take(session: string, plan: string): Promise<ProcessTree | undefined> {
    const spare = this.#remove(session);
    if (!spare) return undefined;
    spare.tree.hold(true);
    if (spare.plan === plan && (await this.#isUsable(spare.tree))) return spare.tree;
    this.#end(spare.tree);
    return undefined;
  }

  async close(): Promise<void> {
    for (const session of [...this.#spares.keys()]) this.#discard(session);
    await Promise.all(this.#ending);
  }

  #remove(session: string): Spare | undefined {
    const spare = this.#spares.get(session);
    this.#spares.delete(session);
    clearTimeout(spare?.expiry);
    return spare;
  }

  #discard(session: string): void {
    const spare = this.#remove(session);
    if (spare) this.#end(spare.tree);
  }

  #end(tree: ProcessTree): void {
    const ending = tree.kill().finally(() => this.#ending.delete(ending));
    this.#ending.add(ending);
  }
}
