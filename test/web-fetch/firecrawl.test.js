import { expect, onTestFinished, test, vi } from 'vitest';
import { openRuntime } from '../support/open-runtime.js';
import { serve } from '../support/web.js';
import { article, openSite, prose, redirect, reply } from './site.js';

const key = 'fc-0123456789abcdef';
const knownKeys = ['url', 'formats', 'onlyMainContent', 'timeout', 'waitFor', 'headers', 'maxAge', 'storeInCache'];
const json = (status, body) => reply(JSON.stringify(body), 'application/json', status);
const refusal = (status, error) => json(status, { success: false, error });
const scraped = (metadata, markdown = `# Scraped\n\n${prose}`) =>
  json(200, { success: true, data: { markdown, metadata: { title: 'Owl', statusCode: 200, ...metadata } } });

/** As strict as the real service about the path, the key and the fields. */
const serveFirecrawl = (answer) =>
  serve((request, response) => {
    const { method, url, headers, body } = request;
    const order = JSON.parse(body);
    const isValid = order.url && Object.keys(order).every((name) => knownKeys.includes(name));
    if (`${method} ${url}` !== 'POST /v1/scrape') return refusal(404, 'Not found')(request, response);
    if (headers.authorization !== `Bearer ${key}`) return refusal(401, 'Unauthorized')(request, response);
    if (!isValid) return refusal(400, 'Bad Request')(request, response);
    return (answer ?? scraped({ sourceURL: order.url, url: order.url }))(request, response);
  });

async function open(routes, { answer, settings, given = key, ...options } = {}) {
  vi.stubEnv('FIRECRAWL_API_KEY', given);
  onTestFinished(() => vi.unstubAllEnvs());
  const service = await serveFirecrawl(answer);
  const firecrawl = { enabled: true, api_url: `${service.url}/v1/` };
  return { ...(await openSite(routes, { settings: { firecrawl, ...settings }, ...options })), seen: service.seen };
}

const forbidden = reply('No robots', 'text/plain', 403);

test.each([
  ['an HTTP error', forbidden],
  ['a short page', '<p>Hi'],
  ['a page that needs JavaScript', '<div id="root"></div><script></script>'],
])('Firecrawl answers for %s, and the text says so', async (_, route) => {
  const { get, seen } = await open({ '/': route });
  const outcome = await get('/', { full: true });
  expect(outcome).toMatchObject({ status: 'succeeded', data: { source: 'firecrawl' } });
  expect(outcome.text).toMatch(/^Title: Owl\nURL: http:\/\/owls.example.com\/\n\n# Scraped.*\[Firecrawl answered/s);
  expect(JSON.parse(seen.requests[0].body)).toMatchObject({ url: 'http://owls.example.com/', onlyMainContent: false });
});

test('Firecrawl never hears of a good page, short data, or a URL that is refused, private or has a login', async () => {
  const inner = await serve(forbidden);
  const routes = {
    '/': article,
    '/data': json(200, {}),
    '/no': forbidden,
    '/in': redirect(inner.url),
    '/ads': redirect('http://ads.example.com/'),
    '/refresh': '<meta http-equiv="refresh" content="0;url=http://ads.example.com/">',
  };
  const settings = { blocked_domains: ['ads.example.com'], allowed_private_hosts: [inner.host] };
  const { get, seen } = await open(routes, { settings });
  const urls = [
    '/',
    '/data',
    '/refresh',
    'http://ads.example.com',
    '/ads',
    inner.url,
    '/in',
    '//t@owls.example.com/no',
  ];
  const statuses = await Promise.all(urls.map(async (url) => (await get(url)).status));
  expect(statuses.join(' ')).toBe('succeeded succeeded succeeded denied denied failed failed failed');
  expect(seen.connections).toBe(0);
});

test.each([
  ['Insufficient credits', refusal(402, 'Insufficient credits')],
  ['retry after 12s', refusal(429, 'Rate limit exceeded, retry after 12s')],
  ['is revoked', refusal(401, `The key ${key} is revoked`)],
  ['answered 502', reply('<h1>Bad gateway', 'text/html', 502)],
  ['not a scraped page', json(200, [])],
  ['no more text', json(200, { success: true, data: { markdown: null, metadata: { title: ['a', 'b'] } } })],
  ['answered it with 404', scraped({ statusCode: 404, error: 'Not Found' })],
  ['another site', scraped({ url: 'https://ads.example.org/' })],
  ['Firecrawl could not help', (_, response) => response.destroy()],
])("Firecrawl's failure is reported beside the original result: %s", async (said, answer) => {
  const { get } = await open({ '/': forbidden, '/short': '<p>Hi' }, { answer });
  const [failed, short] = [await get(), await get('/short')];
  expect(failed).toMatchObject({ code: 'http_error', text: expect.stringMatching(/403.*No robots.*Firecrawl/s) });
  expect(short).toMatchObject({ status: 'succeeded', text: expect.stringMatching(/Hi\n\n\[Firecrawl could not/) });
  expect(failed.text).toContain(said);
  expect(failed.text).not.toContain(key);
});

test('a Firecrawl that never answers does not cost the original result', async () => {
  const { get } = await open({ '/': forbidden }, { answer() {}, settings: { timeout_secs: 3 } });
  expect(await get()).toMatchObject({ code: 'http_error', text: expect.stringContaining('Firecrawl could not help') });
});

test('a missing key is named, and nothing is sent', async () => {
  const { get, seen } = await open({ '/': forbidden }, { given: '' });
  expect((await get()).text).toContain('FIRECRAWL_API_KEY is not set');
  expect(seen.connections).toBe(0);
});

test('the crawl mode is refused', async () => {
  await expect(openRuntime({ config: { web_fetch: { firecrawl: { mode: 'crawl' } } } })).rejects.toThrow(
    /mode must be .*scrape/,
  );
});
