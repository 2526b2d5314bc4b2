import { expect, onTestFinished, test, vi } from 'vitest';
import { openRuntime } from '../support/open-runtime.js';
import { serve } from '../support/web.js';
import { failed, openWeb, succeeded } from './open-web.js';

const block = (href, title, snippet, extra = '') => `
  <div class="result results_links web-result ${extra}"><div class="links_main result__body">
  <h2 class="result__title"><a href="${href}" rel="nofollow" class="result__a">${title}</a></h2>
  ${snippet ? `<a class="result__snippet" href="#">${snippet}</a>` : ''}</div></div>`;
const wrapped = (url) => `//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&amp;rut=9f`;
const page = (...blocks) => `<html><body><div id="links">${blocks.join('')}</div></body></html>`;

const owls = page(block('https://a.example/', 'Owl', 'A bird'));
const challenge =
  '<form id="challenge-form" action="/anomaly.js"><div class="anomaly-modal__title">Ducks?</div></form>';
const nothing = page('<div class="result result--no-result"><div class="no-results">No results.</div></div>');
const braveOwls = {
  type: 'search',
  web: { results: [{ title: 'Owl', url: 'https://b.example/', description: '<strong>Owls</strong> &amp; bats' }] },
};
const braveError = (status, code) => [
  status,
  { type: 'ErrorResponse', error: { status, code, detail: 'No.' } },
  { 'x-ratelimit-reset': '0, 86400' },
];
const searxOwls = {
  results: [
    { url: null, title: 'x' },
    { url: 'https://s.example/', title: 'Owl', content: '' },
  ],
  unresponsive_engines: [],
};

/** Each provider gives its replies, `[status, body, headers]`, in turn. `undefined` is silence. */
async function open(replies, settings) {
  const mocks = {};
  for (const name of ['duckduckgo', 'brave', 'searxng']) {
    const queue = [...(replies[name] ?? [[500, '']])];
    mocks[name] = await serve((_, response) => {
      const [status, body, headers] = (queue.length > 1 ? queue.shift() : queue[0]) ?? [];
      if (status) response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
    });
  }
  const web_search = {
    duckduckgo_url: `${mocks.duckduckgo.url}/html/`,
    brave_url: `${mocks.brave.url}/res/v1/web/search`,
    ...(replies.brave && { brave_api_key: 'BSA-9f3a-key' }),
    ...(replies.searxng && { searxng_instance_url: `${mocks.searxng.url}/sx/` }),
    ...settings,
  };
  const { call } = await openWeb({ autonomy: 'read_only', config: { web_search } });
  return { mocks, search: (query = 'owl') => call('web_search_tool', { query }) };
}

test("DuckDuckGo's links are unwrapped once, snippets stay with their titles, and ads and blocked hosts go", async () => {
  const html = page(
    block('https://duckduckgo.com/y.js?ad=1', 'Buy owls', 'Ad', 'result--ad'),
    block(wrapped('https://duckduckgo.com/y.js?ad=2'), 'Rent owls', 'Ad'),
    block(wrapped('https://a.example/a%20b?x=1&y=2'), 'Tom &amp; <b>Owl</b>'),
    block('https://spam.example/', 'Spam', 'Spam'),
    block('javascript:void(0)', 'Script', 'x'),
    block('https://b.example/', '올빼미', 'About the\n anomaly-modal <b>bird</b>'),
    block('https://c.example/', 'Third', 'x'),
  );
  const { search } = await open({ duckduckgo: [[200, html]] }, { blocked_domains: ['spam.example'], max_results: 2 });
  expect((await search()).text).toBe(
    'Results from DuckDuckGo.\n\n1. Tom & Owl\nhttps://a.example/a%20b?x=1&y=2\n\n2. 올빼미\nhttps://b.example/\nAbout the anomaly-modal bird',
  );
});

test('Brave gets its key, and is asked once more after a short rate limit', async () => {
  const { search, mocks } = await open(
    { brave: [braveError(429, 'RATE_LIMITED'), [200, braveOwls]] },
    { provider: 'brave' },
  );
  expect((await search('a&b')).data).toEqual({
    provider: 'brave',
    results: [{ title: 'Owl', url: 'https://b.example/', description: 'Owls & bats' }],
  });
  expect(mocks.brave.seen.requests[1]).toMatchObject({
    url: expect.stringContaining('q=a%26b&count=5'),
    headers: { 'x-subscription-token': 'BSA-9f3a-key' },
  });
});

test('SearXNG is asked for JSON, and a bang in the query stays text', async () => {
  const { search, mocks } = await open({ searxng: [[200, searxOwls]] }, { provider: 'searxng' });
  expect((await search('!!g owl :ko')).data.results).toEqual([
    { title: 'Owl', url: 'https://s.example/', description: '' },
  ]);
  expect(decodeURIComponent(mocks.searxng.seen.requests[0].url)).toBe('/sx/search?q="!!g"+owl+":ko"&format=json');
});

test.each([
  ['duckduckgo', nothing],
  ['brave', { type: 'search', query: { original: 'owl' } }],
  ['searxng', { results: [], unresponsive_engines: [] }],
])('a real empty list from %s is zero results, and nobody else is asked', async (provider, body) => {
  const { search } = await open({ [provider]: [[200, body]] }, { provider });
  expect(await search()).toMatchObject({
    ...succeeded,
    data: { provider, results: [] },
    text: expect.stringMatching(/^No results/),
  });
});

test.each([
  ['duckduckgo', [202, challenge], 'search_blocked', 'Blocked'],
  ['duckduckgo', [200, challenge], 'search_blocked', 'bot check'],
  ['duckduckgo', [403, ''], 'search_blocked', 'Blocked'],
  ['duckduckgo', [200, '<p>Welcome to the hotel network</p>'], 'search_failed', 'not a page of results'],
  ['duckduckgo', [303, '', { location: 'https://elsewhere.example/' }], 'search_failed', '303'],
  ['brave', braveError(422, 'SUBSCRIPTION_TOKEN_INVALID'), 'search_failed', 'brave_api_key'],
  ['brave', braveError(429, 'QUOTA_LIMITED'), 'search_blocked', 'QUOTA_LIMITED'],
  ['brave', [200, '<html>'], 'search_failed', 'no list'],
  ['brave', [500, { error: { code: 'X', detail: 'Bad key BSA-9f3a-key' } }], 'search_failed', 'Bad key __REDACTED__'],
  ['searxng', [403, '<h1>Forbidden</h1>'], 'search_failed', 'search.formats'],
  ['searxng', [429, 'Too Many Requests'], 'search_blocked', 'limiter'],
  [
    'searxng',
    [200, { results: [], unresponsive_engines: [['google', 'timeout']] }],
    'search_blocked',
    'google: timeout',
  ],
])('%s failing is never "no results" (%#)', async (provider, reply, code, words) => {
  const { search, mocks } = await open({ [provider]: [reply] }, { provider, fallback: false });
  const outcome = await search();
  expect(outcome).toMatchObject({ ...failed(code), text: expect.stringContaining(words) });
  expect(outcome.text).not.toMatch(/no results/i);
  expect(Object.values(mocks).flatMap(({ seen }) => seen.requests)).toHaveLength(1);
});

test('the next provider answers for one that is blocked or silent, and the result says so', async () => {
  const first = await open({ duckduckgo: [[202, challenge]], searxng: [[200, searxOwls]] });
  expect((await first.search()).text).toMatch(/^DuckDuckGo: Blocked.*\nResults from SearXNG/);
  const second = await open(
    { searxng: [undefined], brave: [braveError(402, 'X')], duckduckgo: [[200, owls]] },
    { provider: 'searxng', timeout_secs: 3 },
  );
  expect((await second.search()).text).toMatch(/^SearXNG: .*in time.*\nBrave: .*402.*\nResults from DuckDuckGo/);
});

test('the environment overrides the config, and a provider without its key stops the start', async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('WEB_SEARCH_PROVIDER', 'Brave');
  await expect(openRuntime()).rejects.toThrow(/^WEB_SEARCH_PROVIDER: .*brave_api_key/);
  vi.stubEnv('BRAVE_API_KEY', '12345678');
  vi.stubEnv('WEB_SEARCH_MAX_RESULTS', '11');
  await expect(openRuntime()).rejects.toThrow(/^WEB_SEARCH_MAX_RESULTS: .*out of range/);
  vi.stubEnv('WEB_SEARCH_MAX_RESULTS', '1');
  const { search, mocks } = await open({ brave: [[200, braveOwls]] }, { provider: 'duckduckgo' });
  await search();
  expect(mocks.brave.seen.requests).toMatchObject([
    { url: expect.stringContaining('count=1'), headers: { 'x-subscription-token': '12345678' } },
  ]);
  vi.stubEnv('WEB_SEARCH_ENABLED', '0');
  expect(await (await open({})).search()).toMatchObject(failed('tool_disabled'));
});
