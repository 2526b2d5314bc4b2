import type { Query, Reading } from '../../../src/contract/browser.ts';
import { Failure } from '../../../src/contract/failure.ts';
import type { Box } from '../agent-api.ts';
import { aim } from './acts.ts';
import type { Findings } from './readings.ts';
import type { Turn } from './visit.ts';

/** What a model takes. */
const inline = { side: 2000, bytes: 1_500_000 };
/** Chromium draws no more at once. */
const longestSide = 16_384;

export async function screenshot(turn: Turn, command: Reading & { action: 'screenshot' }): Promise<Findings> {
  const { driver } = turn;
  const part = command.target && (await boxOf(turn, command.target));
  const { viewport, page } = await driver.top().call('view');
  const wanted = part
    ? { ...part, x: part.x + viewport.x, y: part.y + viewport.y }
    : command.fullPage
      ? page
      : viewport;
  const [width, height] = [wanted.width, wanted.height].map((side) => Math.min(Math.ceil(side), longestSide)) as [
    number,
    number,
  ];
  const clip = { x: wanted.x, y: wanted.y, width, height };
  const fits = (start: 'x' | 'y', size: 'width' | 'height') =>
    clip[start] >= viewport[start] && clip[start] + clip[size] <= viewport[start] + viewport[size];
  const beyondViewport = !fits('x', 'width') || !fits('y', 'height');

  const scale = Math.min(1, inline.side / Math.max(width, height));
  const full = command.whole || scale === 1 ? await driver.screenshot(clip, { scale: 1, beyondViewport }) : undefined;
  const isSmall = full && scale === 1 && full.data.length * 0.75 <= inline.bytes;
  const picture = isSmall ? full : await driver.screenshot(clip, { scale, jpeg: true, beyondViewport });

  const cut = wanted.height > height + 1 ? `, the top of a page of ${wanted.height}` : '';
  const scaled =
    scale < 1
      ? ` It is shown at ${Math.round(scale * 100)}%${command.whole ? '' : ': give a path to save it whole'}.`
      : '';
  const whole = command.whole && full ? Buffer.from(full.data, 'base64') : undefined;
  return { text: `A screenshot of ${width} × ${height} pixels${cut}.${scaled}`, picture, whole };
}

/** In the top frame's viewport. */
async function boxOf({ finder, signal }: Turn, target: Query): Promise<Box> {
  const found = await finder.one(target, signal);
  const outer = await aim(found, 'hover');
  const [inner, box] = [await found.frame.call('aim', found.ref, 'hover'), await found.frame.call('box', found.ref)];
  const hasSize = box && box.width > 0 && box.height > 0;
  if (hasSize && !found.frame.parent) return box;
  if (hasSize && 'point' in outer && 'point' in inner) {
    return { ...box, x: box.x + outer.point.x - inner.point.x, y: box.y + outer.point.y - inner.point.y };
  }
  throw new Failure('element_not_ready', `${found.element} cannot be seen. Take a screenshot of the page instead.`);
}
