import { parse } from 'marked';
import type { Frame } from './canvas.ts';

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

const style = `<style>body{margin:24px;font:16px/1.55 system-ui,sans-serif}pre{white-space:pre-wrap}svg,img{max-width:100%}
table{border-collapse:collapse}td,th{border:1px solid #8884;padding:4px 10px}</style>`;

/** The document that viewers show, and that `eval` sees. It is an agent's markup, and never fit for our own origin. */
export function htmlOf({ content_type: type, content }: Pick<Frame, 'content_type' | 'content'>): string {
  if (type === 'html' && /<html[\s>]/i.test(content)) return content;
  if (type === 'html' && /<body[\s>]/i.test(content))
    return `<!doctype html><html>${content.replace(/<!doctype[^>]*>/i, '')}</html>`;
  const body =
    type === 'markdown'
      ? parse(content, { async: false })
      : type === 'text'
        ? `<pre>${escaped(content)}</pre>`
        : content;
  return `<!doctype html><html><head>${style}</head><body>${body}</body></html>`;
}
