import MarkdownIt from 'markdown-it';

/** What a Markdown parser finds: the text without syntax or link targets, and the text of each piece of structure. */
export function rendered(markdown) {
  const found = { code: [], tables: [], headings: [], links: [] };
  const lines = [];
  let tableStart = 0;
  const tokens = new MarkdownIt({ html: true, maxNesting: 100 }).parse(markdown, {});
  tokens.forEach(({ type, content, children }, index) => {
    if (type === 'inline') lines.push(inlineText(children, found.links));
    if (type === 'html_block') lines.push(content.replace(/<[^>]*>/g, ' '));
    if (type === 'fence' || type === 'code_block') {
      lines.push(content);
      found.code.push(content);
    }
    if (type === 'table_open') tableStart = lines.length;
    if (type === 'table_close') found.tables.push(lines.slice(tableStart).join(' '));
    if (tokens[index - 1]?.type === 'heading_open') found.headings.push(lines.at(-1));
  });
  return { text: lines.join('\n'), ...found };
}

function inlineText(tokens, links) {
  let text = '';
  let linkStart = 0;
  for (const { type, content } of tokens) {
    if (type === 'text' || type === 'code_inline') text += content;
    if (type.endsWith('break')) text += '\n';
    if (type === 'link_open') linkStart = text.length;
    if (type === 'link_close') links.push(text.slice(linkStart));
  }
  return text;
}
