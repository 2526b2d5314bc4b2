import { type Box, boxOf, prune, select } from './box.ts';
import { bestBox, enclosing, widenToHeadline, widenToReplies, widenToSiblings } from './choose.ts';
import { dropCopies } from './copies.ts';
import { commentsIn, dropExtras, dropFrame } from './declutter.ts';
import { goodsOf } from './goods.ts';
import { isMain, type Landmarks, landmarksOf } from './landmarks.ts';
import type { Page } from './parse.ts';
import type { Schema } from './schema.ts';
import type { Element } from './tree.ts';
import { trimArticle, trimThread } from './trim.ts';

/** With less text than this, keeping all of it costs less than a wrong guess. */
const smallPage = 2000;
const shortestArticle = 250;

/** The element that holds the main content, and the elements to leave out of it. */
export function mainContent(source: Page, schema: Schema, url: string): { root: Element; omitted: Set<Element> } {
  const { body, title } = source;
  const omitted = new Set<Element>();
  const page = boxOf(body);
  const isSmall = page.text < smallPage;
  const declared = landmarksOf(page, title, url);
  dropFrame(page, omitted, declared);
  const landmarks = { ...declared, isThread: declared.isThread || isOnlyDiscussion(page, declared) };
  const goods = landmarks.isThread ? undefined : goodsOf(page, landmarks, schema);
  dropExtras(page, omitted, landmarks, goods?.essentials ?? new Set());
  // Cards may share a description, so each is compared only with itself.
  if (goods) for (const box of goods.kind === 'grid' ? goods.box.children : [page]) dropCopies(box, omitted);

  const [main] = select(page, isMain);
  const scope = main && main.text > 0.3 * page.text ? main : page;
  if (isSmall) return { root: scope.element, omitted };

  const widen = (box: Box) => widened(page, box, landmarks);
  const article = widen(bestBox(page, ({ prose, text, linked }) => prose + 0.05 * (text - linked)));
  if (goods) {
    // Prose that dwarfs a grid is more than its blurb.
    const isBlurb = goods.kind === 'grid' && article.prose < 3 * goods.box.text;
    const root = enclosing(goods.box, landmarks.headline, isBlurb ? undefined : article);
    prune(root, omitted, (box) => goods.others.has(box));
    return { root: root.element, omitted };
  }
  if (article.prose < Math.max(shortestArticle, 0.15 * scope.text)) {
    // A page with no article: its links and labels are the content.
    return { root: widen(bestBox(page, ({ text, linked }) => text - 0.5 * linked)).element, omitted };
  }
  if (landmarks.isThread) trimThread(article, omitted);
  else trimArticle(article, omitted, title);
  return { root: article.element, omitted };
}

function isOnlyDiscussion(page: Box, landmarks: Landmarks): boolean {
  const comments = commentsIn(page, landmarks);
  return comments.length > 0 && comments.reduce((rest, box) => rest - box.prose, page.prose) < shortestArticle;
}

function widened(page: Box, chosen: Box, landmarks: Landmarks): Box {
  const box = widenToSiblings(widenToHeadline(page, chosen, landmarks), landmarks.isThread);
  return landmarks.isThread ? widenToReplies(box, commentsIn(page, landmarks)) : box;
}
