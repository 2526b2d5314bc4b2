import { expect, test } from 'vitest';
import { readHtml } from '../../sandbox/pages/html/read-html.ts';

const prose = (word, times = 4) =>
  `<p>${`The ${word} rises twice a day, and the boats wait for it in the harbour. `.repeat(times)}</p>`;
const repeat = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('');
const site = (content) => `<title>Tides</title>
  <header><a href="/">Masthead</a></header><nav><a href="/a">Navigation</a></nav>
  <div class="cookie-notice">${prose('Cookie')}</div>${content}<footer>${prose('Footer')}</footer>`;
const frame = /Masthead|Navigation|Cookie|Footer/;
const read = (content, options) => readHtml(site(content), { url: 'https://example.com/a', ...options }).markdown;

test('an article comes without the frame, the sidebar, the widgets or the comments', () => {
  const markdown = read(`<article><h1>Tides</h1>${prose('tide', 40)}<div><a href="/b">Widget</a></div></article>
    <aside>${prose('Sidebar')}</aside><div id="comments">${prose('Comment', 40)}</div>`);
  expect(markdown).toMatch(/^# Tides\n\nThe tide rises/);
  expect(markdown).not.toMatch(frame);
  expect(markdown).not.toMatch(/Widget|Sidebar|Comment/);
});

test('full keeps the frame too', () => {
  expect(read(prose('tide'), { full: true })).toMatch(/Masthead.*Navigation.*Cookie.*tide.*Footer/s);
});

test('documentation keeps its notes, code, tables and lists of links', () => {
  const markdown = read(`<main><h1>Guide</h1><div>${prose('tide', 40)}</div><aside class="admonition">Careful</aside>
    <section id="cookies"><h2>Jars</h2><pre><span class="comment"># why</span></pre></section>
    <table><tr><th>Day<th class="date">Date<tr><td>Monday<td><span class="date">4 May</span></table>
    <ul><li><a href="/more">More</a></ul></main>`);
  expect(markdown).toMatch(/# Guide.*Careful.*## Jars.*# why.*\| Monday \| 4 May \|.*- \[More\]/s);
});

test.each([
  ['posts', 'post', 'https://example.com/a'],
  ['comments at a forum’s address', 'comment', 'https://example.com/forum/1'],
])('a thread of %s keeps every one, however short', (_, kind, url) => {
  const reply = (index) => `<div class="${kind}"><p>Reply ${index}.</p></div>`;
  const markdown = read(`<div><div class="post">${prose('question', 30)}</div>${repeat(5, reply)}</div>`, { url });
  expect(markdown).toContain('question');
  expect(markdown.match(/Reply \d/g)).toHaveLength(5);
});

test('a page of comments alone keeps them, with their authors', () => {
  const comment = (index) => `<div class="comment"><div class="author">Writer ${index}</div>${prose('tide')}</div>`;
  expect(read(repeat(8, comment)).match(/Writer \d/g)).toHaveLength(8);
});

test('an index keeps its links, even above a blurb', () => {
  const links = repeat(60, (index) => `<li><a href="/${index}">Tide tables for port ${index}</a>`);
  const markdown = read(`<h1>Ports</h1><ul>${links}</ul><div>${prose('blurb', 8)}</div>`);
  expect(markdown.match(/\]\(https:/g)).toHaveLength(60);
  expect(markdown).not.toMatch(frame);
});

test('an article in Japanese is found without spaces to count', () => {
  const paragraphs = '<p>潮は一日に二度満ち、船は港でそれを待っています。</p>'.repeat(30);
  const links = repeat(20, (index) => `<div><a href="/${index}">ほかの記事</a></div>`);
  const markdown = read(`<div>${links}</div><div>${paragraphs}</div>`);
  expect(markdown.match(/潮は/g)).toHaveLength(30);
  expect(markdown).not.toContain('ほかの記事');
});

test('teasers for other pages do not outweigh an article', () => {
  const teaser = (index) => `<div><h3><a href="/${index}">Elsewhere</a></h3>${prose('teaser')}</div>`;
  expect(read(`<div>${prose('tide', 20)}</div><div>${repeat(10, teaser)}</div>`)).not.toContain('teaser');
});

test('a misleading class does not cost the article', () => {
  expect(read(`<div class="sidebar-layout">${prose('tide', 40)}</div><p>Other</p>`)).toContain('The tide rises');
});

test('a short page loses its frame and nothing else', () => {
  expect(read('<h1>Closed</h1><p>Back at 3.</p>')).toBe('# Closed\n\nBack at 3.');
});

test('a page that is all frame is not empty', () => {
  expect(readHtml('<nav>Only this</nav>', { url: 'https://example.com/' }).markdown).toBe('Only this');
});

const linkedData = (thing) => `<script type="application/ld+json">${JSON.stringify(thing)}</script>`;
const cards = (name) =>
  repeat(8, (index) => `<li><img><a href="/${index}"><h3>${name} ${index}</h3></a><div class="meta">$${index}0</div>`);

test('a shop’s grid keeps every name, link and price, however long the blurb', () => {
  const markdown =
    read(`<div><h1>Boats</h1><div class="with filters"><ul>${cards('The clinker dinghy with oars')}</ul></div></div>
    <div>${prose('blurb', 35)}</div>`);
  expect(markdown.match(/### \[The clinker.*\n\n {2}\$\d0/g)).toHaveLength(8);
});

test('a product keeps its name and price, says things once, and loses the grid of others', () => {
  const markdown = read(`${linkedData({ '@type': 'Product' })}<h1>Dinghy</h1><div class="sidebar">$900</div>
    <div>${prose('hull', 40)}${prose('oar', 2)}${prose('oar', 2)}</div><ul>${cards('Canoe')}</ul>`);
  expect(markdown).toMatch(/^# Dinghy\n\n\$900\n\nThe hull/);
  expect(markdown.match(/The oar/g)).toHaveLength(2);
  expect(markdown).not.toContain('Canoe');
});

test('a product’s description is added only where the page lacks it', () => {
  const product = linkedData({ '@graph': [{ '@type': 'Product', description: '<p>Larch planks</p>' }] });
  expect(read(`${product}<h1>Dinghy</h1>`)).toBe('# Dinghy\n\nLarch planks');
  expect(read(`${product}<h1>Dinghy</h1>Larch planks.`)).toBe('# Dinghy\n\nLarch planks.');
});

test.each(['{', 'null', '[1, {"@graph": 2}]', '{"@type": {"toString": 1}}'])(
  'broken linked data is ignored: %s',
  (json) => {
    expect(read(`<script type="application/ld+json">${json}</script><p>Tides</p>`)).toBe('Tides');
  },
);

test('content that waits for scripts is read, but not a hidden message', () => {
  expect(read(`<div style="display:none"><h1>Tides</h1>${prose('tide', 40)}</div>`)).toContain('The tide rises');
  expect(read('<div hidden><h1>Secret</h1></div><p>Tides</p>')).toBe('Tides');
});
