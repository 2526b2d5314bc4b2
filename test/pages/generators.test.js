import { expect, test } from 'vitest';
import { readHtml } from '../../sandbox/pages/html/read-html.ts';

const filler = `<p>${'The tide rises twice a day, and the boats wait for it in the harbour. '.repeat(25)}</p>`;

/** The Markdown of a piece of markup in the middle of a page that is long enough to be trimmed. */
function gives(_, html, markdown) {
  const page = `<title>Tides</title><main><h1>Tides</h1>${filler}${html}${filler}</main>`;
  const blocks = readHtml(page, { url: 'https://example.com/' }).markdown.split('\n\n');
  expect(blocks.slice(2, -1).join('\n\n')).toBe(markdown);
}

test.each([
  [
    'Sphinx, with line numbers in a table',
    `<div class="highlight-python notranslate"><div class="highlight"><table class="highlighttable"><tr>
     <td class="linenos"><div class="linenodiv"><pre>1\n2</pre></div></td>
     <td class="code"><div><pre><span></span>if a:\n  b\n</pre></div></td></tr></table></div></div>`,
    '```python\nif a:\n  b\n```',
  ],
  [
    'MkDocs tabs',
    `<div class="tabbed-set"><input type="radio" id="t1"><div class="tabbed-labels"><label for="t1">pip</label><label
     for="t2">uv</label></div><div class="tabbed-content"><div class="tabbed-block"><pre>pip a</pre></div>
     <div class="tabbed-block"><pre>uv a</pre></div></div></div>`,
    'pip uv\n\n```\npip a\n```\n\n```\nuv a\n```',
  ],
  [
    'Docusaurus tabs, closed ones too',
    `<div class="tabs-container"><ul role="tablist" class="tabs"><li role="tab">npm<li role="tab">Yarn</ul>
     <div role="tabpanel"><pre class="prism-code language-bash"><code><span class="token-line">npm i<br></span></code></pre></div>
     <div role="tabpanel" hidden><pre><code><span class="token-line">yarn<br></span></code></pre></div></div>`,
    '- npm\n- Yarn\n\n```bash\nnpm i\n```\n\n```\nyarn\n```',
  ],
  [
    'tabs that are buttons',
    '<div role="tablist" class="nav nav-tabs"><button role="tab" class="nav-link">Go</button><button role="tab">C</button></div>',
    'Go C',
  ],
  [
    'a line in each div, empty ones too',
    '<pre><code><div class="ec-line"><div>a</div></div><div class="ec-line"><div>\n</div></div><div><div>b</div></div></code></pre>',
    '```\na\n\nb\n```',
  ],
  [
    'a line in each span, with no line breaks',
    '<pre><code><span class="line"><span>a</span></span><span class="line"></span><span class="line">b</span></code></pre>',
    '```\na\n\nb\n```',
  ],
  [
    'Shiki, with its line breaks',
    '<pre><code><span class="line">a</span>\n<span class="line"></span>\n<span class="line">b</span></code></pre>',
    '```\na\n\nb\n```',
  ],
  [
    'Hugo, with line breaks inside the lines',
    '<pre><code><span class="line"><span class="ln">1</span><span class="cl">a\n</span></span><span class="line"><span class="ln">2</span><span class="cl">b\n</span></span></code></pre>',
    '```\na\nb\n```',
  ],
  [
    'Prism, with a toolbar around it',
    '<div class="code-toolbar"><pre class="language-js">a</pre><div class="toolbar"><button>Copy</button></div></div>',
    '```js\na\n```',
  ],
  [
    'a gist',
    `<table class="highlight"><tr><td class="blob-num js-line-number" data-line-number="1"></td><td class="blob-code">if a:</td></tr>
     <tr><td class="blob-num js-line-number"></td><td class="blob-code">  <span class="pl-c"># b</span></td></tr></table>`,
    '```\nif a:\n  # b\n```',
  ],
  [
    'SyntaxHighlighter',
    `<table><tr><td class="gutter"><div class="line">1</div><div class="line">2</div></td><td class="code"><div
     class="line"><code>a</code></div><div class="line"><code class="comments">// b</code></div></td></tr></table>`,
    '```\na\n// b\n```',
  ],
  [
    'Doxygen',
    '<div class="fragment"><div class="line">if (a)</div>\n<div class="line">  b; <span class="comment">// c</span></div>\n</div>',
    '```\nif (a)\n  b; // c\n```',
  ],
  [
    'CodeMirror',
    '<div class="cm-content" data-language="js"><div class="cm-line">a</div><div class="cm-line">  b</div></div>',
    '```js\na\n  b\n```',
  ],
  ['a code element of several lines', '<div><code style="white-space:pre">a\n  b</code></div>', '```\na\n  b\n```'],
  ['MDN', '<div class="code-example"><pre class="brush: css notranslate">a {}</pre></div>', '```css\na {}\n```'],
  [
    'a file name above a listing',
    '<figure><figcaption>tide.js</figcaption><pre>a</pre></figure>',
    'tide.js\n\n```\na\n```',
  ],
])('code is kept: %s', gives);

test.each([
  ['GitHub', '<div class="markdown-heading"><h2>Use</h2><a class="anchor" href="#use"><svg></svg></a></div>', '## Use'],
  ['MDN, within a link to itself', '<section><h2 id="use"><a href="#use">Use</a></h2></section>', '## Use'],
  [
    'Wikipedia',
    '<div class="mw-heading"><h2>Use</h2><span class="mw-editsection">[<a href="/edit">edit</a>]</span></div>',
    '## Use',
  ],
  [
    'Sphinx, linked to its contents',
    '<h2><a class="toc-backref" href="#id1">Use</a> of the tables of the tides</h2>',
    '## Use of the tables of the tides',
  ],
  [
    'rustdoc',
    `<details open><summary><section class="method"><a class="src" href="/src">Source</a><h4 class="code-header">pub fn
     <a href="#method.get" class="fn">get</a>() -&gt; <a href="/o">Option</a></h4></section></summary><div class="docblock"><p>Gets.</div></details>`,
    '[Source](https://example.com/src)\n\n#### pub fn get() -> [Option](https://example.com/o)\n\nGets.',
  ],
  [
    'an accordion',
    `<div><h3><button class="btn">When?</button></h3><div class="accordion-panel" hidden>At noon.</div>
     <button aria-expanded="false">Where do the boats wait for the tide?</button></div>`,
    '### When?\n\nAt noon.\n\nWhere do the boats wait for the tide?',
  ],
  ['closed details', '<details><summary>More</summary><p>Neap</p></details>', 'More\n\nNeap'],
  [
    'cards that lead to other guides',
    '<div class="grid"><a href="/a"><h3>Spring</h3></a><a href="/b"><h3>Neap</h3></a></div><pre>a</pre>',
    '### [Spring](https://example.com/a)\n\n### [Neap](https://example.com/b)\n\n```\na\n```',
  ],
])('headings are kept: %s', gives);

test.each([
  [
    'a Sphinx signature, whatever it is named',
    '<dl class="py function"><dt class="sig" id="print"><span class="sig-name">print</span>()</dt><dd><p>Prints.</dd></dl>',
    'print()\n\nPrints.',
  ],
  [
    'a signature that is called one',
    '<div class="tsd-signature">rise(at: <a href="/t">Time</a>): void</div>',
    'rise(at: [Time](https://example.com/t)): void',
  ],
  [
    'a Sphinx list of pages',
    '<div class="toctree-wrapper"><ul><li class="toctree-l1"><a href="/a">Ports</a></ul></div><pre>a</pre>',
    '- [Ports](https://example.com/a)\n\n```\na\n```',
  ],
  ['a Starlight note', '<aside class="starlight-aside starlight-aside--caution"><p>Careful</p></aside>', 'Careful'],
  ['a TypeDoc comment', '<div class="tsd-comment"><p>Rises.</p></div><pre>a</pre>', 'Rises.\n\n```\na\n```'],
  [
    'a Wikipedia infobox',
    '<table class="infobox"><tr><th colspan=2>Brest<tr><th>Range<td>7 m<sup class="reference"><a href="#n">[1]</a></sup></table>',
    '| Brest |  |\n| - | - |\n| Range | 7 m[1] |',
  ],
  [
    'a table of links in a wrapper',
    '<div class="scroll"><table><tr><th>A<th>B<tr><td><a href="/a">Brest</a><td><a href="/b">Dover</a></table></div>',
    '| A | B |\n| - | - |\n| [Brest](https://example.com/a) | [Dover](https://example.com/b) |',
  ],
  [
    'a table made of roles',
    `<div role="table"><div role="row"><div role="columnheader">Port</div><div role="columnheader">Range</div></div>
     <div role="row"><div role="cell">Brest</div><div role="cell">7 m</div></div></div>`,
    '| Port | Range |\n| - | - |\n| Brest | 7 m |',
  ],
])('reference is kept: %s', gives);
