import { DomUtils, parseDocument } from 'htmlparser2';
import type { SearchPage } from '../../src/contract/documents.ts';

type Element = ReturnType<typeof DomUtils.findAll>[number];

const hasClass = (name: string) => (element: Element) => element.attribs.class?.split(/\s+/).includes(name) ?? false;

/** Reads DuckDuckGo's HTML results. */
export function readSearchPage(html: string): SearchPage {
  const elements = DomUtils.findAll(() => true, parseDocument(html));
  const results = elements.filter(hasClass('result')).filter((result) => !hasClass('result--ad')(result));
  const hits = results.flatMap((result) => {
    const [link, snippet] = ['result__a', 'result__snippet'].map((name) =>
      DomUtils.findOne(hasClass(name), result.children),
    );
    const url = link && destinationOf(link.attribs.href ?? '');
    return url ? { title: DomUtils.textContent(link), url, description: DomUtils.textContent(snippet ?? []) } : [];
  });
  return {
    hits,
    // By its markup, since a result may well be about bot checks.
    challenge: elements.some(
      ({ attribs }) => attribs.id === 'challenge-form' || attribs.class?.includes('anomaly-modal'),
    ),
    empty: elements.some(hasClass('no-results')),
  };
}

/** Nothing for an advertisement. */
function destinationOf(href: string): string | undefined {
  const base = 'https://duckduckgo.com/';
  const link = URL.canParse(href, base) ? new URL(href, base) : undefined;
  const isOwn = /(?:^|\.)duckduckgo\.com$/.test(link?.hostname ?? '');
  const url = isOwn && link?.pathname === '/l/' ? link.searchParams.get('uddg') : href && link?.href;
  return url && !/^https?:\/\/(?:\w+\.)?duckduckgo\.com\/y\.js/.test(url) ? url : undefined;
}
