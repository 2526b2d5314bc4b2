import type { Picture } from '../../../src/contract/browser.ts';
import type { Box } from '../agent-api.ts';
import { type Driver, patienceMs } from '../engine/driver.ts';
import type { BidiFrame } from './frame.ts';
import type { Tab } from './tab.ts';

const drawingMs = 4 * patienceMs;

export async function screenshot(
  tab: Tab,
  top: BidiFrame,
  box: Box,
  { scale, jpeg }: Parameters<Driver['screenshot']>[1],
): Promise<Picture> {
  const mimeType = jpeg ? 'image/jpeg' : 'image/png';
  const format = { type: mimeType, quality: jpeg ? 0.75 : undefined };
  const options = { origin: 'document', clip: { type: 'box', ...box }, format };
  const { data } = await tab.send('browsingContext.captureScreenshot', options, drawingMs);
  if (scale === 1) return { data, mimeType };

  // BiDi draws at full size only, so a canvas does the scaling.
  const [width, height] = [box.width, box.height].map((side) => Math.max(1, Math.round(side * scale)));
  const scaling = `(async () => {
    const bytes = Uint8Array.from(atob(${JSON.stringify(data)}), (byte) => byte.charCodeAt(0));
    const size = { resizeWidth: ${width}, resizeHeight: ${height}, resizeQuality: 'high' };
    const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas');
    Object.assign(canvas, { width: ${width}, height: ${height} });
    canvas.getContext('2d').drawImage(await createImageBitmap(new Blob([bytes]), size), 0, 0);
    return canvas.toDataURL('${mimeType}', 0.75).split(',')[1];
  })()`;
  return { data: String((await top.evaluate(scaling, drawingMs)).value), mimeType };
}
