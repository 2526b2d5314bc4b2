import type { CallScope } from '../../src/contract/capabilities.ts';
import type { Delegate, Desktop } from '../../src/contract/desktop.ts';
import { Failure } from '../../src/contract/failure.ts';
import type { Fence } from '../../src/policy/fence.ts';
import { clearanceFor } from '../../src/policy/network.ts';
import type { Network } from '../network/open-network.ts';
import { destinationOf } from '../network/router.ts';
import { unlessAborted } from '../waiting.ts';

export function grantDesktop(scope: CallScope, network: Network, fence: Fence): Desktop {
  return {
    async open(declared) {
      const effect = scope.effects.find((effect) => effect.kind === 'desktop.open' && effect.url === declared);
      if (effect?.kind !== 'desktop.open') {
        throw new Failure(
          'undeclared_effect',
          'The tool did not declare that it would open this URL. Add that to its effects.',
        );
      }
      const url = new URL(declared);
      // An opener starts whatever program handles a scheme, and only web hosts can be judged.
      if (url.protocol !== 'https:')
        throw new Failure('invalid_input', 'Only an https:// URL can be opened. Give one.');

      const { runOpener } = await import('./opener.ts');
      scope.signal.throwIfAborted();
      const judging = network.router(destinationOf(url), clearanceFor(effect, network.policy), scope);
      await unlessAborted(scope.signal, judging);
      await runOpener(url, fence.roots);
    },
  };
}

export function grantDelegate(scope: CallScope, fence: Fence): Delegate | undefined {
  const effect = scope.effects.find((effect) => effect.kind === 'desktop.delegate');
  if (effect?.kind !== 'desktop.delegate') return undefined;
  return {
    async run(errand) {
      const { runDelegate } = await import('./delegate.ts');
      scope.signal.throwIfAborted();
      return runDelegate(effect.program, errand, fence.roots, scope.signal);
    },
  };
}
