import * as z from 'zod';
import { abridge } from '../../contract/characters.ts';
import { Failure } from '../../contract/failure.ts';
import type { WebReply } from '../../contract/network.ts';
import { defineTool } from '../../contract/tool.ts';
import { appendPath } from '../../contract/web-settings.ts';
import { describeForecast } from './describe.ts';
import { readForecast } from './forecast.ts';
import type { Settings } from './index.ts';

export const wttrUrl = 'https://wttr.in';
const forms = 'a city in any script, an airport code, lat,lon, a postal code or @domain';

export function weather({ api_url, timeout_secs }: Settings) {
  function urlFor(location: string): string {
    const url = appendPath(api_url, encodeURIComponent(asPlace(location)));
    url.searchParams.set('format', 'j1');
    return url.href;
  }

  return defineTool({
    name: 'weather',
    description: 'Current weather and forecast.',
    input: z.strictObject({
      location: z
        .string()
        .trim()
        .max(200)
        // With no place, the service would report on wherever this machine is.
        .refine((place) => /[\p{L}\p{N}]/u.test(place), `Give ${forms}`)
        .describe(`One of: ${forms}`),
      units: z.enum(['metric', 'imperial']).default('metric'),
      days: z.int().min(0).max(3).default(1),
    }),
    effects: ({ location }) => [
      {
        kind: 'net.request',
        url: urlFor(location),
        method: 'GET',
        section: 'weather',
        ...(api_url !== wttrUrl && { endpoint: true }),
      },
    ],
    timeout: () => timeout_secs,
    async run({ location, units, days }, { net }) {
      const reply = await net.request({ url: urlFor(location), redirects: 3, maxBytes: 1_000_000 });
      const forecast = reply.status === 200 && readForecast(reply, units, days);
      if (!forecast) throw failureOf(reply, location);
      return { text: describeForecast(location, forecast), data: forecast };
    },
  });
}

/** The service reads some paths as commands: a language code, the moon, help, a picture. `~` makes it search instead. */
function asPlace(location: string): string {
  const place = location
    .toWellFormed()
    .replace(/[/\\\s]+/g, ' ')
    .replace(/\.(?=png$)/i, ' ')
    .trim();
  return /^(?:[a-z]{2}$|moon\b|:)/i.test(place) ? `~${place}` : place;
}

function failureOf({ status, body }: WebReply, location: string): Failure {
  const said = abridge(new TextDecoder().decode(body.subarray(0, 2000)).replace(/\s+/g, ' ').trim(), 200);
  if (/location not found|unknown location/i.test(said)) {
    return new Failure('unknown_location', `No place "${location}" is known. Give ${forms}.`);
  }
  const cause = `The weather service gave no forecast (HTTP ${status}${said ? `: ${said}` : ', an empty reply'}).`;
  return new Failure('weather_unavailable', `${cause} Try again later.`);
}
