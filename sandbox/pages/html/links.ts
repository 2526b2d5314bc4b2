/** Gives the absolute address of a reference, ready for Markdown, or nothing if following it would be of no use. */
export type Resolve = (reference: string | undefined) => string | undefined;

const followable = /^(?:https?|ftp|mailto|tel):$/;
/** Every relative link repeats the base, so a longer one would let a small page fill any amount of memory. */
const longestBase = 2048;

export function resolverFor(pageUrl: string, baseHref: string | undefined): Resolve {
  const page = urlOf(pageUrl);
  const declared = urlOf(baseHref ?? '', page?.href);
  const base = [declared, page].find((url) => url && followable.test(url.protocol) && url.href.length <= longestBase);

  return (reference) => {
    // A jump within the page leads to text that the reader already has.
    if (!reference || (reference.startsWith('#') && !/^#[!/]/.test(reference))) return undefined;
    const url = urlOf(reference, base?.href);
    if (!url || !followable.test(url.protocol)) return undefined;
    const href = url.href.replace(/[ <>\\]/g, encodeURIComponent);
    return /^[^()]*(?:\([^()]*\)[^()]*)?$/.test(href) ? href : href.replace(/[()]/g, '\\$&');
  };
}

function urlOf(reference: string, base?: string): URL | undefined {
  return URL.canParse(reference, base) ? new URL(reference, base) : undefined;
}
