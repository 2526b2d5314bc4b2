import type { CallScope } from '../../src/contract/capabilities.ts';
import { Failure } from '../../src/contract/failure.ts';
import type { Containment } from '../../src/contract/policy.ts';
import type { Processes, Shell } from '../../src/contract/shell.ts';
import type { Fence } from '../../src/policy/fence.ts';

export interface ShellOptions {
  fence: Fence;
  /** Toolwarden's home. */
  home: string;
  config: { env: readonly string[]; sandbox: 'auto' | 'external' };
}

export interface Shells {
  /** Probes once. `advice` says why no sandbox can start, and how to get one. */
  containment(): Promise<{ kind: Containment; advice?: string }>;
  grant(scope: CallScope): { shell: Shell; processes: Processes };
  /** Ends every process of every session. */
  stopAll(): Promise<void>;
  close(): Promise<void>;
}

export function openShells(_options: ShellOptions): Shells {
  const refuse = () => Promise.reject(new Failure('sandbox_failed', 'No sandbox is available to run commands in.'));
  return {
    containment: async () => ({ kind: 'sandbox' }),
    grant: () => ({ shell: { run: refuse, start: refuse }, processes: { list: refuse, read: refuse, stop: refuse } }),
    stopAll: async () => {},
    close: async () => {},
  };
}
