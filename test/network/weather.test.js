import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/web.js';
import { failed, openWeb, succeeded } from './open-web.js';

const replies = new URL('../../../shared/data/wttr/', import.meta.url);

async function open(body, status = 200) {
  const service = await serve((_, response) => response.writeHead(status).end(body));
  const { call } = await openWeb({ autonomy: 'read_only', config: { weather: { api_url: `${service.url}/base/` } } });
  return { service, ask: (input) => call('weather', { location: 'Heideck', ...input }) };
}

describe.skipIf(!existsSync(replies))("with the service's real replies", () => {
  const real = (name) => readFileSync(new URL(name, replies), 'utf8');

  test('the report has the present, the day and its hours', async () => {
    const { text } = await (await open(real('weather.json'))).ask();
    expect(text.split('\n').slice(0, 4)).toEqual([
      'Weather for Heideck (nearest place: Heideck, Bayern, Germany)',
      'Now (2026-04-03 10:37 PM): Overcast, 9°C, feels like 8°C, humidity 58%, wind 8 km/h from SW, precipitation 0 mm, visibility 10 km, pressure 1018 hPa, cloud 100%, UV 0',
      '2026-04-03: high 11°C, low 1°C, sun 10 h, sunrise 06:49 AM, sunset 07:49 PM, moon Waning Gibbous',
      '  00:00 Clear, 2°C, wind 6 km/h, rain 0%',
    ]);
  });

  test('imperial units leave no metric figure, and three days leave out the hours', async () => {
    const { ask } = await open(real('weather.json'));
    const { text, data } = await ask({ units: 'imperial', days: 2 });
    expect(data.current).toMatchObject({ temperature: 48, wind: 5, visibility: 6, pressure: 30 });
    expect(text).not.toMatch(/°C|km|mm|hPa/);
    expect(data.days.map(({ hourly }) => hourly.length)).toEqual([8, 8]);
    expect((await ask({ days: 3 })).data.days.map(({ hourly }) => hourly.length)).toEqual([0, 0, 0]);
  });

  test.each(['weather.json', 'weather-with-data.json'])(
    '%s gives the same weather with and without the wrapper',
    async (name) => {
      const { data: wrapped, ...bare } = JSON.parse(real(name));
      const report = wrapped ?? bare;
      const [one, other] = [await open(JSON.stringify(report)), await open(JSON.stringify({ data: report }))];
      expect(await one.ask()).toMatchObject({ ...succeeded, text: (await other.ask()).text });
    },
  );
});

const sparse = JSON.stringify({ current_condition: [{ temp_C: '-0', humidity: '' }] });

test('a missing figure is left out rather than shown as 0', async () => {
  expect((await (await open(sparse)).ask()).text).toBe('Weather for Heideck\nNow: 0°C');
});

test.each([
  ['04524', '04524'],
  ['서울', '%EC%84%9C%EC%9A%B8'],
  ['37.5,127', '37.5%2C127'],
  ['a?b#c+d', 'a%3Fb%23c%2Bd'],
  ['../Frankfurt/Oder', '..%20Frankfurt%20Oder'],
  ['LA', '~LA'],
  ['Moon', '~Moon'],
  [':help', '~%3Ahelp'],
  ['Paris.png', 'Paris%20png'],
])('the location %s stays a place', async (location, path) => {
  const { ask, service } = await open(sparse);
  expect(await ask({ location, days: '0', units: null })).toMatchObject(succeeded);
  expect(service.seen.requests[0].url).toBe(`/base/${path}?format=j1`);
});

test.each([
  [500, 'location not found: Xyzzy', 'unknown_location', 'airport code'],
  [404, 'Unknown location; please try ~1,2', 'unknown_location', 'airport code'],
  [500, 'weather data source not available', 'weather_unavailable', 'not available'],
  [200, 'Sorry, we are out of queries', 'weather_unavailable', 'out of queries'],
  [200, '', 'weather_unavailable', 'empty'],
  [200, '{"current_condition":[{}]}', 'weather_unavailable', 'no forecast'],
])('HTTP %i with "%s" is a clear failure', async (status, body, code, words) => {
  expect(await (await open(body, status)).ask()).toMatchObject({
    ...failed(code),
    text: expect.stringContaining(words),
  });
});

test("a blank location is refused, and never gives this machine's", async () => {
  const { ask, service } = await open(sparse);
  for (const location of ['', ' ', '/', '..']) expect(await ask({ location })).toMatchObject(failed('invalid_input'));
  expect(service.seen.connections).toBe(0);
});
