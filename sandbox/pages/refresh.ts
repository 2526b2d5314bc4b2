import { Parser } from 'htmlparser2';

/** A page that only leads elsewhere is short, and the parser is slow on deep nesting. */
const reach = 32_768;
const directive = /^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i;

/** The other page that a `<meta http-equiv="refresh">` leads to. */
export function refreshOf(html: string, url: string): string | undefined {
  let content: string | undefined;
  const parser = new Parser({
    onopentag(name, attributes) {
      if (name === 'meta' && attributes['http-equiv']?.toLowerCase() === 'refresh') content ??= attributes.content;
    },
  });
  const start = html.slice(0, reach);
  if (/refresh/i.test(start)) parser.end(start);
  const reference = directive.exec(content?.replace(/\s+/g, ' ') ?? '')?.[1];
  const target = reference && URL.canParse(reference, url) ? new URL(reference, url).href : '';
  return /^https?:/.test(target) && target.split('#')[0] !== url ? target : undefined;
}
