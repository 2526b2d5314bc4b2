import { codeOf } from '../../../src/contract/failure.ts';
import { atMost, unlessAborted } from '../../waiting.ts';
import { type PageFrame, patienceMs } from './driver.ts';
import type { GuardedTab } from './guarded-tab.ts';
import type { Traffic } from './traffic.ts';

interface Watched {
  traffic: Traffic;
  top(): PageFrame;
  tab(): GuardedTab;
}

/** `Driver.settle`, for a back end that reports its traffic. */
export async function settle(
  { traffic, top, tab }: Watched,
  frame: PageFrame,
  input: () => Promise<unknown>,
  signal: AbortSignal,
): Promise<boolean> {
  // What a reply leads the page to ask for next is waited for too.
  const drain = async () => {
    for (let at = frame; !isOver; at = top()) {
      const downloads = await at
        .call('pause')
        .catch((error) => (codeOf(error) === 'page_changed' ? false : Promise.reject(error)));
      if (downloads) traffic.expect('download');
      if (!traffic.stirred) break;
      await tab().guard(() => traffic.quiet(), Infinity);
    }
    return true;
  };
  let isOver = false;
  traffic.watch(true);
  try {
    await input();
    return (await unlessAborted(signal, atMost(patienceMs + 100, drain()))) ?? false;
  } catch (error) {
    if (codeOf(error) !== 'dialog_open') throw error;
    return true;
  } finally {
    isOver = true;
    traffic.watch(false);
  }
}
