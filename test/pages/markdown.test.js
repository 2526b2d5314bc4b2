import { expect, test } from 'vitest';
import { readHtml } from '../../sandbox/pages/html/read-html.ts';

const read = (html) => readHtml(html, { url: 'https://example.com/docs/a', full: true }).markdown;
const gives = (_, html, markdown) => expect(read(html)).toBe(markdown);

test.each([
  ['headings keep their level', '<h1>One</h1><h3>Three<br>lines</h3>', '# One\n\n### Three lines'],
  ['a permalink sign goes', '<h2>Use<a href="#use">¶</a></h2>', '## Use'],
  ['paragraphs need no end tags', '<p>a &amp; b<p>c<br>d', 'a & b\n\nc\nd'],
  ['lists nest and count', '<ol start=9><li>a<ul><li>b</ul><li>c</ol>', '9. a\n   - b\n10. c'],
  ['a list straight inside a list nests', '<ul><li>a</li><ul><li>b</ul></ul>', '- a\n  - b'],
  ['quotes nest', '<blockquote>a<blockquote>b</blockquote></blockquote>', '> a\n>\n> > b'],
  ['an old price stays struck out', '<del>$9 </del>$5', '~~$9~~ $5'],
  ['an exponent is not a digit', '10<sup>3</sup>', '10^3'],
  ['labels side by side stay apart', '<div><span class=a>2025</span><span class=b>2h</span></div>', '2025 2h'],
  ['a styled word stays whole', '<p><span class=a>Ti</span><span class=b>des</span></p>', 'Tides'],
  ['harmless punctuation is not escaped', 'a_b, 2 * 3, a < b, [1], C:\\dir', 'a_b, 2 * 3, a < b, [1], C:\\dir'],
  ['text is never taken for markup', '*a* __b__ &lt;i> [c](d)', '\\*a\\* \\_\\_b__ \\<i> [c\\](d)'],
  ['a line is never taken for a block', '<p># a<p>1. b<p>- c', '\\# a\n\n1\\. b\n\n\\- c'],
])('text: %s', gives);

test.each([
  ['spaces and language stay', '<pre><code class="language-py">if a:\n  b\n</code></pre>', '```py\nif a:\n  b\n```'],
  ['the fence outgrows the backticks within', '<pre>```\na\n```</pre>', '````\n```\na\n```\n````'],
  ['inline code is not escaped', '<code>a*`b`</code>', '`` a*`b` ``'],
  ['lines may be elements', '<pre><div>a</div><div> b</div><button>Copy</button></pre>', '```\na\n b\n```'],
  ['line numbers go', '<pre class="line-numbers"><span class="lineno">1 </span>a</pre>', '```\na\n```'],
  ['a gutter goes', '<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\nb</pre></table>', '```\na\nb\n```'],
  ['a list item holds a block', '<ul><li>a<pre>b\n c</pre></ul>', '- a\n\n  ```\n  b\n   c\n  ```'],
])('code: %s', gives);

test.each([
  [
    'pipes are escaped',
    '<table><tr><th>a<th>b<tr><td>c|d<td><p>e<p>f</table>',
    '| a | b |\n| - | - |\n| c\\|d | e f |',
  ],
  [
    'values stay under their headers',
    '<table><caption>t</caption><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g</table>',
    't\n\n| a |  | b |\n| - | - | - |\n| c | d | e |\n|  | f | g |',
  ],
  ['a layout is not a table', '<table><tr><td><h1>a</h1><td>b<tr><td>c<td>d</table>', '# a\n\nb\n\nc\n\nd'],
])('tables: %s', gives);

test.each([
  ['addresses are absolute', '<a href="b c">x</a>', '[x](https://example.com/docs/b%20c)'],
  ['the base is honoured', '<base href="/v2/"><a href="b">x</a>', '[x](https://example.com/v2/b)'],
  ['scripts and data are not addresses', '<a href=" JavaScript:x()">a</a> <a href="data:,x">b</a>', 'a b'],
  ['brackets cannot end them early', '<a href="/a)">b]</a>', '[b\\]](https://example.com/a\\))'],
  ['a card is linked by its heading', '<a href="/a"><p>New</p><h3>b</h3></a>', 'New\n\n### [b](https://example.com/a)'],
  ['an image has its description', '<img src="/a.png" alt="b"><img src="/c.png">', '![b](https://example.com/a.png)'],
])('links: %s', gives);

test.each([
  [
    'KaTeX is written once',
    `<span class="katex"><span class="katex-mathml"><math><mi>x</mi><annotation encoding="application/x-tex">x_1
     </annotation></math></span><span class="katex-html">x1</span></span>`,
    '$x_1$',
  ],
  ['MathJax gives its source', '<script type="math/tex; mode=display">a < b</script>', '$$a < b$$'],
  ['MathML gives its alternative', '<math alttext="\\pi"><mi>π</mi></math>', '$\\pi$'],
])('math: %s', gives);

test.each([
  ['by attribute', '<p hidden>a</p>b', 'b'],
  ['by style', '<div style="color:red; DISPLAY: none"><p>a</p></div>b', 'b'],
  ['by kind', '<script>a</script><style>a</style><template><p>a</template><svg><title>a</title></svg>b', 'b'],
  ['however deep', `${'<div>'.repeat(500)}<div hidden><p>a</p></div>b`, 'b'],
  ['but not a body that waits for its scripts', '<body style="display:none">b', 'b'],
  ['but not what a wide screen shows', '<p class="hidden md:block">b</p>', 'b'],
  ['but not the children of a layout without font size', '<div style="font-size:0"><p class=a>b</p></div>', 'b'],
])('unseen text goes: %s', gives);

test('the title is the page’s, not a drawing’s', () => {
  const html = '<svg><title>Icon</title></svg><title> Tides &amp;\n moons </title>';
  expect(readHtml(html, { url: 'https://example.com/' }).title).toBe('Tides & moons');
});
