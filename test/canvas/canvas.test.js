import { expect, test } from 'vitest';
import { connect } from '../support/mcp-client.js';
import { openRuntime, textOf } from '../support/open-runtime.js';
import { openServer } from '../support/server.js';

const patient = { timeout: 15_000 };
const contentsOf = ({ heard }) => heard.map(({ type, frame, expression }) => frame?.content ?? expression ?? type);

async function open(options) {
  const opened = await openRuntime({ autonomy: 'read_only', ...options });
  const canvas = (action, input) => opened.session.call('canvas', { action, ...input });
  return { ...opened, canvas, evaluate: (expression) => canvas('eval', { expression }) };
}

test('frames from the library, MCP and REST reach an early and a late viewer', async () => {
  const { watch, cli, operator } = await openServer();
  const [early, elsewhere] = [await watch('default'), await watch('other')];
  const { canvas } = await open({ place: cli });
  await canvas('render', { content: 'library' });
  await (await connect(cli)).call('canvas', { action: 'render', content: 'mcp', content_type: 'text' });
  await expect.poll(() => contentsOf(early), patient).toEqual(['library', 'mcp']);

  const late = await watch('default');
  await expect.poll(() => contentsOf(late), patient).toEqual(['mcp']);
  const { status, body } = await operator('POST /api/canvas/default', { content: '# rest', content_type: 'markdown' });
  expect([status, (await operator('GET /api/canvas/default')).body]).toEqual([201, body]);
  expect(textOf(await canvas('snapshot'))).toBe('# rest');
  expect((await operator('GET /api/canvas')).body).toEqual({ canvases: ['default'] });
  expect((await operator('GET /api/canvas/default/history')).body.frames.map(({ content }) => content)).toEqual([
    'library',
    'mcp',
    '# rest',
  ]);

  for (const expression of ['for (;;);', 'missing', '1 + 1']) await canvas('eval', { expression });
  await operator('DELETE /api/canvas/default');
  await expect.poll(() => contentsOf(late), patient).toEqual(['mcp', '# rest', 'missing', '1 + 1', 'clear']);
  expect([elsewhere.heard, (await operator('GET /api/canvas/default')).status]).toEqual([[], 404]);
});

test('a canvas keeps 50 frames of 256 KiB, and a home 100 canvases', async () => {
  const { operator, cli } = await openServer();
  const { canvas, runtime } = await open({ place: cli });
  await Promise.all(Array.from({ length: 60 }, (_, index) => canvas('render', { content: String(index) })));
  expect((await runtime.canvases.history('default')).map(({ content }) => Number(content))).toEqual(
    Array.from({ length: 50 }, (_, index) => index + 10),
  );
  for (let index = 1; index < 100; index++) await runtime.canvases.render(`c${index}`, 'text', '');

  const post = async (id, body) => (await operator(`POST /api/canvas/${id}`, body)).status;
  expect(await post('c1', { content: 'x'.repeat(256 * 1024) })).toBe(201);
  expect(await post('c1', { content: '완'.repeat(90_000) })).toBe(413);
  expect(await post('c1', { content: '', content_type: 'eval' })).toBe(400);
  expect(await post('new', { content: '' })).toBe(429);
  await canvas('clear');
  expect([await runtime.canvases.history('default'), await post('new', { content: '' })]).toEqual([[], 201]);
});

test('a stalled viewer skips frames, holds up no other, and ends on the latest', async () => {
  const { watch, operator } = await openServer();
  const [stalled, lively] = [await watch('a'), await watch('a')];
  stalled.socket.pause();
  const numbers = (viewer) => contentsOf(viewer).map((content) => Number.parseInt(content, 10));
  for (let index = 0; index < 150; index++)
    await operator('POST /api/canvas/a', { content: String(index).padEnd(250_000) });
  await expect.poll(() => numbers(lively).at(-1), patient).toBe(149);
  stalled.socket.resume();
  await expect.poll(() => numbers(stalled).at(-1), patient).toBe(149);
  expect(stalled.heard.length).toBeLessThan(100);
});

test.each([
  [
    'html',
    '<ul><li>a<li id=b>b</ul>',
    '[...document.querySelectorAll("li")].map((item) => item.textContent)',
    ['a', 'b'],
  ],
  [
    'html',
    '<html><head><title>T</title></head><body><p>x</p></body></html>',
    '[document.title, document.querySelector("p")]',
    ['T', '<p>x</p>'],
  ],
  ['markdown', '# Sales', 'document.querySelector("h1").textContent', 'Sales'],
  ['svg', '<svg><circle r="4"/></svg>', 'document.querySelector("circle").getAttribute("r")', '4'],
  ['text', '<b>&', 'document.body.textContent', '<b>&'],
  ['html', '', 'Promise.resolve({ big: 1n, odd: NaN })', { big: '1', odd: 'NaN' }],
  [
    'html',
    '',
    '[typeof process, typeof require, typeof fetch, (() => {}).constructor("return typeof process")()].join()',
    'undefined,undefined,undefined,undefined',
  ],
])(
  'eval sees a frame of %s as a document, and nothing of the host (%#)',
  async (content_type, content, expression, result) => {
    const { canvas, evaluate } = await open();
    await canvas('render', { content_type, content });
    expect(await evaluate(expression)).toMatchObject({ status: 'succeeded', data: { result } });
  },
);

test.each([
  ['null.x', 'eval_error'],
  ['1 +', 'eval_error'],
  ['for (;;);', 'eval_limit'],
  ['new Promise(() => {})', 'eval_limit'],
  ['(async () => { for (;;) await 0 })()', 'eval_limit'],
  ['const all = []; for (;;) all.push(new Array(1e6).fill(1))', 'eval_limit'],
  ['const all = new Map(); for (let i = 0; ; i++) all.set(i, i)', 'eval_limit'],
])('%s fails that call alone', async (expression, code) => {
  const { evaluate, canvas } = await open();
  const [bad, beside] = await Promise.all([
    evaluate(expression),
    canvas('eval', { canvas_id: 'other', expression: '1' }),
  ]);
  expect([bad, beside, await evaluate('2')]).toMatchObject([
    { status: 'failed', error: { code } },
    { data: { result: 1 } },
    { data: { result: 2 } },
  ]);
});
