import type { Launch } from '../running/process-tree.ts';
import type { PrivateFolders } from '../view/scratch.ts';

/** What one command may touch. Every path is real, and the most specific entry wins. */
export interface PathPlan {
  /** Seen as `/tmp` and as the user's home, where the system can show a folder under another name. */
  private: PrivateFolders;
  userHome: string;
  readable: readonly string[];
  links: ReadonlyMap<string, string>;
  writable: readonly string[];
  frozen: readonly string[];
  hidden: readonly string[];
}

export const probeSession = '';

export interface Order {
  session: string;
  env: Readonly<Record<string, string>>;
  plan: PathPlan;
}

/** One way to keep a command and all that it starts together and, unless it is unfenced, within a plan. */
export interface Enclosure {
  /** Worth preparing ahead. Its launches can then tell whether they are still intact. */
  slowToPutUp?: true;
  prepare(order: Order, bash: string): Promise<Launch>;
  /** Where a prepared session's commands find the proxy. An enclosure that cannot keep them to it has none. */
  proxyPort?(session: string): Promise<number>;
  close(): void;
}
