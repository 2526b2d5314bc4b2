import type { Logins } from '../engine/driver.ts';
import type { Tab } from './tab.ts';

/**
 * An origin's storage can be written only from a page of it. The caller answers each navigation with a blank page, so
 * that none leaves Chromium.
 */
export async function restoreStorage({ page, cdp }: Tab, storage: Logins['storage']): Promise<void> {
  const origins = Object.entries(storage);
  if (origins.length === 0) return;
  for (const [origin, items] of origins) {
    await page.goto(origin);
    await page.evaluate(`for (const item of ${JSON.stringify(Object.entries(items))}) localStorage.setItem(...item)`);
  }
  await page.goto('about:blank');
  await cdp.send('Page.resetNavigationHistory');
}
