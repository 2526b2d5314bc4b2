import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHtml } from '../../sandbox/pages/html/read-html.ts';

const url = 'https://example.com/';
const visibleTags = `a article aside b blockquote br button caption code dd del div dl footer h1 h2 header li main nav
  ol p pre span sup table tbody td th tr ul`.split(/\s+/);
const attributes = ['', ' class="sidebar"', ' class="comment"', ' href="/a"', ' colspan=3 rowspan=2', ' start=x'];

const tagOf = (names) =>
  fc
    .tuple(fc.constantFrom(...names), fc.constantFrom(...attributes), fc.boolean())
    .map(([name, attribute, opens]) => (opens ? `<${name}${attribute}>` : `</${name}>`));

test('no markup and no address makes the reader throw', () => {
  const tag = tagOf([...visibleTags, 'svg', 'math', 'script', 'base', 'title', 'img', 'constructor']);
  const soup = fc.array(fc.oneof(tag, fc.string({ unit: 'binary' })), { size: 'medium' });
  const reads = (parts, url, full) => typeof readHtml(parts.join(''), { url, full }).markdown === 'string';
  fc.assert(fc.property(soup, fc.oneof(fc.webUrl(), fc.string()), fc.boolean(), reads), { numRuns: 500 });
});

test('every visible word survives in full, and some word survives without it', () => {
  const soup = fc.array(fc.option(tagOf(visibleTags), { freq: 3 }), { size: 'medium' });
  const survives = (parts) => {
    const html = `${parts.map((tag, index) => tag ?? ` word${index} `).join('')} word999`;
    const wordsIn = (text) => (text.match(/word\d+/g) ?? []).sort();
    expect(wordsIn(readHtml(html, { url, full: true }).markdown)).toEqual(wordsIn(html));
    expect(wordsIn(readHtml(html, { url }).markdown)).not.toEqual([]);
  };
  fc.assert(fc.property(soup, survives), { numRuns: 1000 });
});

test.each([
  ['<div>', 1_000_000],
  ['<b>', 10_000],
  ['<ul><li>', 10_000],
  ['<blockquote>', 10_000],
  ['<table><tr><td>', 10_000],
  ['<span></i>', 100_000],
])('text inside %s nested %i times is returned', (tags, depth) => {
  const { markdown } = readHtml(`${tags.repeat(depth)}deep`, { url });
  expect(markdown).toMatch(/^[-> ]{0,20}deep$/);
});

test.each([
  ['spans', `<table>${'<tr><th colspan=9999 rowspan=9999>a<td>b'.repeat(2000)}`],
  ['nested quotes', '<blockquote>a<br>b'.repeat(2000)],
  ['nested lists', '<ul><li>a<br>b'.repeat(2000)],
  ['a link around many blocks', `<a href="/${'a'.repeat(2000)}">${'<p>b'.repeat(2000)}`],
])('%s cannot make the Markdown many times the size of the page', (_, html) => {
  expect(readHtml(html, { url }).markdown.length).toBeLessThan(4 * html.length);
});
