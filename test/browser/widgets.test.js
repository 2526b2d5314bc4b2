import { expect, test } from 'vitest';
import { certificateFor, serve } from '../support/web.js';
import { failed, openBrowser } from './open-browser.js';

const log = `<p id=log></p><script>const note = (text) => log.append(text + ';')</script>`;

async function start(pages, options) {
  const browser = await openBrowser(pages, options);
  await browser.open();
  const click = (selector) => browser.ok('click', { selector });
  return { ...browser, click, logged: () => browser.ok('get_text', { selector: '#log' }) };
}

test('a sticky header, a sliding modal and a hover menu each take one click', async () => {
  const { ok, click, logged } = await start(`${log}<style>li ul { display: none } li:hover ul { display: block }
    @keyframes in { from { translate: 0 -300px } } dialog[open] { animation: in .3s }</style>
    <header style="position:fixed;top:0;height:420px;width:100%;background:red" onclick="if (event.target === this) note('header')">
    <li id=file>File<ul><li><a href=# onclick="note('export'); return false">Export</a></ul></header>
    <button id=show style="margin:900px 0" onclick="box.showModal()">Show</button>
    <dialog id=box><button id=yes onclick="note('yes'); box.close()">Yes</button></dialog>`);
  await click('#show');
  expect(await ok('snapshot')).not.toContain('"Show"');
  await click('#yes');
  await ok('hover', { selector: '#file' });
  await click('text=Export');
  expect(await logged()).toBe('yes;export;');
});

test('a card is clicked beside its link, or through a link that is stretched over it', async () => {
  const { click, logged } = await start(`${log}<style>.over::after { content: ''; position: absolute; inset: 0 }</style>
    <div id=card onclick="note(event.target.localName)" style="text-align:center"><a href=#x>Seller</a></div>
    <div style="position:relative"><h2>Tea</h2><a class=over href=#y onclick="note('tea')">More</a></div>`);
  await click('#card');
  await click('.over');
  expect(await logged()).toBe('div;tea;');
});

test('a button that is redrawn as it is pressed, or that loads the same page again, is clicked once', async () => {
  const page = `${log}<div onmousedown="innerHTML += ''; note('down')"><button id=a>A</button></div>
    <form method=post action=/order><button id=b>Order</button></form>`;
  const order = (_, response) => response.writeHead(303, { location: '/' }).end();
  const { click, logged, shop } = await start({ '/': page, '/order': order });
  await click('#a');
  expect(await logged()).toBe('down;');
  await click('#b');
  expect(await logged()).toBe('');
  expect(shop.seen.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});

test('a virtual list is scrolled in its pane, and shows its new rows at once', async () => {
  const { ok } = await start(`<div id=list style="height:200px;overflow:auto"
    onscroll="row.textContent = 'Row ' + scrollTop / 20"><div style="height:9000px">
    <button id=row style="position:sticky;top:0">Row 0</button></div></div>`);
  await ok('scroll', { selector: '#list', pixels: 400 });
  expect(await ok('snapshot')).toContain('"Row 20"');
});

test('a snapshot tells icons apart, marks an old price, and says nothing twice', async () => {
  const { ok } = await start(`<a href=/tea><img src=x width=9 height=9></a><a href=/tea>Tea</a><a href=/tea>Tea</a>
    <p><b>$98</b><s>$130</s><span style="display:inline-block">each</span></p>
    <ul><li style="cursor:pointer"><a href=/pot><img alt=Pot>Pot</a><li style="cursor:pointer">More</ul>
    <a href="/cart?token=7"><svg></svg></a><button><i class=icon-bin></i></button><table><tr><td><td>$$</table>`);
  expect(
    (await ok('snapshot'))
      .replace(/@e\d+ /g, '')
      .split('\n')
      .slice(2),
  ).toEqual([
    ...['link "Tea"', '$98 ~~$130~~ each', 'link "Pot"', 'clickable "More"'],
    ...['link to="/cart"', 'button class="icon-bin"', '| $$'],
  ]);
});

test('typing that a dialog cuts short is not reported as done', async () => {
  const { ok } = await start(`<input oninput="if (value === '12') alert('Too long')">`);
  expect(await ok('type', { selector: 'input', text: '1234' })).toMatch(/may not have got it all.*Too long/s);
});

test('a click that was never sent does not swallow a later key', async () => {
  const { ok, act } =
    await start(`<iframe srcdoc="<button id=a>A</button><button id=b onclick='this.append(1)'>B</button>">
    </iframe><div style="position:fixed;inset:0"></div>`);
  expect(await act('click', { selector: '#a' })).toMatchObject(failed('element_not_ready', 'covered'));
  await ok('press', { selector: '#b', key: 'Enter' });
  expect(await ok('get_text', { selector: '#b' })).toBe('B1');
});

test('a pop-up that closes itself leads back to its opener', async () => {
  const { ok, click } = await start({
    '/': `${log}<button id=a onclick="window.open('/ask')">A</button><button id=b onclick="window.open('/done')">B</button>`,
    '/ask': `<button onclick="opener.log.append('allowed;'); window.close()">Allow</button>`,
    '/done': `<script>opener.log.append('done;'); window.close()</script>`,
  });
  await click('#a');
  await click('text=Allow');
  await ok('wait', { text: 'allowed;' });
  await click('#b');
  await ok('wait', { text: 'done;' });
  expect(await ok('tabs')).not.toContain('2.');
});

test('a page that asks before it is left asks on a link and on back, but not on open', async () => {
  const draft = '<a href=/>Home</a><input><script>onbeforeunload = (event) => event.preventDefault()</script>';
  const { ok, open, click } = await start({ '/': 'Home', '/draft': draft });
  await open('/draft');
  await click('input');
  expect(await click('a')).toContain('beforeunload');
  await ok('dialog', { value: 'dismiss' });
  expect(await ok('back')).toContain('beforeunload');
  expect(await ok('dialog', { value: 'accept' })).toContain('Now at http://shop.test/ ');
  await open('/draft');
  await click('input');
  expect(await open()).not.toContain('beforeunload');
});

test('dialogs or pop-ups without end do not keep the next page from opening', async () => {
  const { ok, open, click } = await start({
    '/': '<button onclick="for (let n = 0; n < 25; n++) window.open(`/fine`)">Go</button>',
    '/nag': '<script>for (;;) alert("Again")</script>',
    '/fine': 'Fine',
  });
  expect(await open('/nag')).toContain('alert "Again"');
  await open();
  await click('button');
  await open('/fine');
  expect(await ok('snapshot')).toContain('Fine');
  expect((await ok('tabs')).split('\n').length).toBeLessThanOrEqual(20);
}, 90_000);

test('a long poll holds up only the action that starts it', async () => {
  const { click } = await start({
    '/': `<button id=a onclick="fetch('/poll')">A</button><button id=b>B</button>`,
    '/poll': () => {},
  });
  expect(await click('#a')).toContain('still under way');
  expect(await click('#b')).toBe('Clicked button "B".');
});

test('a sandboxed page or frame, where no timer runs, can be used', async () => {
  const { ok, click } = await start({
    '/': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': 'sandbox' })
        .end('<input id=a type=checkbox><iframe sandbox srcdoc="<input id=b type=radio>"></iframe>'),
  });
  await click('#a');
  await click('#b');
  expect(await ok('snapshot')).toMatch(/checkbox checked.*radio checked/s);
});

test('basic auth, a PDF and a bad certificate each say what they are', async () => {
  const bank = await serve('Balance', { tls: certificateFor('bank.test') });
  const { ok, act, open } = await start(
    {
      '/': 'Home',
      '/staff': (_, response) => response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end('Sign in'),
      '/a.pdf': (_, response) => response.setHeader('content-type', 'application/pdf').end('%PDF-1.4\n%%EOF'),
    },
    { hosts: { 'bank.test': bank }, settings: { allowed_domains: ['shop.test', 'bank.test'] } },
  );
  expect(await open('/staff')).toContain('HTTP 401');
  expect(await open('/a.pdf')).toMatch(/PDF/);
  expect(await ok('snapshot')).toMatch(/PDF/);
  expect(await act('open', { url: 'https://bank.test/' })).toMatchObject(failed('connection_failed', 'certificate'));
  expect(bank.seen.requests).toEqual([]);
  await open();
});

test('back restores what was typed, and also steps within a page', async () => {
  const { ok, click } = await start({
    '/': `<input aria-label=Name><a href=/two>Two</a><button onclick="history.pushState(0, '', '/step')">Step</button>`,
    '/two': 'Two',
  });
  await ok('fill', { selector: 'input', value: 'Kim' });
  await click('a');
  await ok('back');
  expect(await ok('snapshot')).toContain('value="Kim"');
  expect(await click('button')).toContain('/step');
  expect(await ok('back')).toMatch(/URL: http:\/\/shop.test\/$/);
});

test('a password stays out of results, also once the page has shown it or sent it in a URL', async () => {
  const { ok, click } = await start(`<form><input id=p name=p type=password value=prefilled99>
    <button type=button id=show onclick="p.type = 'text'">Show</button><button id=send>Send</button></form>`);
  await click('#show');
  expect((await ok('snapshot')) + (await ok('get_text', { selector: '#p' }))).not.toContain('prefilled99');
  await ok('fill', { selector: '#p', value: 'open sesame&42!' });
  expect(await click('#send')).not.toContain('sesame');
});
