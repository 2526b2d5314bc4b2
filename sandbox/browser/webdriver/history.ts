import { messageOf } from '../../../src/contract/failure.ts';
import { atMost } from '../../waiting.ts';
import { patienceMs } from '../engine/driver.ts';
import { announcedMs, type Traffic } from '../engine/traffic.ts';
import type { BidiFrame } from './frame.ts';
import type { Tab } from './tab.ts';

/** False if there is no page before. BiDi does not list the history, so at times only going there tells. */
export async function goBack(tab: Tab, top: BidiFrame, traffic: Traffic): Promise<boolean> {
  const { value: length } = await top.evaluate('history.length');
  if (Number(length) <= (tab.startsBlank ? 2 : 1)) return false;

  async function go(delta: number): Promise<void> {
    traffic.hold(tab.context, announcedMs);
    await tab.send('browsingContext.traverseHistory', { delta });
    await atMost(patienceMs, traffic.quiet());
  }
  try {
    await go(-1);
  } catch (error) {
    if (/no such history entry/.test(messageOf(error))) return false;
    throw error;
  }
  return /^https?:/.test(await tab.url()) || go(1).then(() => false);
}
