import { type Box, between, isHeading, select, total } from './box.ts';
import { type Landmarks, lineOf, linesOf } from './landmarks.ts';
import type { Schema } from './schema.ts';
import { find } from './tree.ts';

/** What a shop's page is there to show, which is seldom its longest text: one product's price, or a grid of many. */
export interface Goods {
  readonly kind: 'product' | 'grid';
  readonly box: Box;
  /** Beside one product, a grid with pictures shows other ones. One without may be its plans or sizes. */
  readonly others: ReadonlySet<Box>;
  /** The names and prices and the boxes around them, which stay whatever their classes say. */
  readonly essentials: ReadonlySet<Box>;
}

const isPrice = (box: Box) => box.own.hasPrice;
const holds = (box: Box, tag: string) => find(box.element, ({ name }) => name === tag) !== undefined;

const longestCard = 800;
const longestIntroduction = 1000;

export function goodsOf(page: Box, { headline, aroundHeadline }: Landmarks, schema: Schema): Goods | undefined {
  if (!headline || page.prices === 0) return undefined;
  const grids = select(page, (box) => !aroundHeadline.has(box) && isGrid(box));
  const isProduct =
    schema.isProduct || find(page.element, ({ attributes }) => /\/Product$/.test(attributes.itemtype ?? ''));
  const price = isProduct && priceNear(headline, new Set(grids));
  if (price)
    return {
      kind: 'product',
      box: price,
      essentials: lineOf(price),
      others: new Set(grids.filter((grid) => holds(grid, 'img'))),
    };
  if (schema.isArticle) return undefined;

  const [grid] = grids.toSorted((one, other) => other.prices - one.prices);
  if (!grid || grid.text < 0.1 * page.text) return undefined;
  if (total(between(page, headline, grid), 'prose') > longestIntroduction) return undefined;
  const labels = grid.children.flatMap((card) => [select(card, isHeading)[0], select(card, isPrice)[0]]);
  return { kind: 'grid', box: grid, essentials: linesOf(labels), others: new Set() };
}

/** Most of it is cards, each with a price and a link. */
function isGrid({ children, text, prices }: Box): boolean {
  if (prices < 4) return false;
  const cards = children.filter(
    (card) => card.prices > 0 && card.text < longestCard && (card.linked > 0 || holds(card, 'a')),
  );
  return cards.length >= 4 && total(cards, 'text') > 0.6 * text;
}

function priceNear(headline: Box, grids: ReadonlySet<Box>): Box | undefined {
  const around = [...lineOf(headline)].find((box) => box.prices > 0);
  const [first] = around ? select(around, (box) => isPrice(box) || grids.has(box)) : [];
  return first && !grids.has(first) ? first : undefined;
}
