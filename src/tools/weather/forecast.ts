import * as z from 'zod';
import type { WebReply } from '../../contract/network.ts';
import { jsonOfBody } from '../reply-json.ts';

export type Units = 'metric' | 'imperial';
export type Forecast = NonNullable<ReturnType<typeof readForecast>>;

type Fields = Record<string, unknown>;

const mostHourlyDays = 2;

/** A figure that the service leaves out stays absent, and never becomes 0. */
export function readForecast(reply: WebReply, units: Units, days: number) {
  const list = z.array(z.record(z.string(), z.unknown()));
  const bare = z.object({ current_condition: list, nearest_area: list.catch([]), weather: list.catch([]) });
  // The service has at times wrapped its reply.
  const report = jsonOfBody(reply, z.union([bare, z.object({ data: bare }).transform(({ data }) => data)]));
  const [now] = report?.current_condition ?? [];
  if (!report || !now) return undefined;

  const measure = (fields: Fields, metric: string, imperial: string) =>
    number(fields[units === 'metric' ? metric : imperial]);
  const [area = {}] = report.nearest_area;
  const current = {
    observed: text(now.localObsDateTime),
    conditions: text(now.weatherDesc),
    temperature: measure(now, 'temp_C', 'temp_F'),
    feelsLike: measure(now, 'FeelsLikeC', 'FeelsLikeF'),
    humidity: number(now.humidity),
    wind: measure(now, 'windspeedKmph', 'windspeedMiles'),
    windFrom: text(now.winddir16Point),
    precipitation: measure(now, 'precipMM', 'precipInches'),
    visibility: measure(now, 'visibility', 'visibilityMiles'),
    pressure: measure(now, 'pressure', 'pressureInches'),
    cloud: number(now.cloudcover),
    uv: number(now.uvIndex),
  };
  if (current.temperature === undefined) return undefined;

  const slotOf = (slot: Fields) => ({
    time: text(slot.time)?.padStart(4, '0').replace(/..$/, ':$&'),
    conditions: text(slot.weatherDesc),
    temperature: measure(slot, 'tempC', 'tempF'),
    wind: measure(slot, 'windspeedKmph', 'windspeedMiles'),
    rainChance: number(slot.chanceofrain),
    snowChance: number(slot.chanceofsnow),
  });
  const dayOf = (day: Fields) => {
    const [sky = {}] = list.catch([]).parse(day.astronomy);
    return {
      date: text(day.date),
      high: measure(day, 'maxtempC', 'maxtempF'),
      low: measure(day, 'mintempC', 'mintempF'),
      sunHours: number(day.sunHour),
      sunrise: text(sky.sunrise),
      sunset: text(sky.sunset),
      moonPhase: text(sky.moon_phase),
      hourly: days <= mostHourlyDays ? list.catch([]).parse(day.hourly).map(slotOf) : [],
    };
  };
  const station = [area.areaName, area.region, area.country].flatMap((name) => text(name) ?? []).join(', ');
  return { station, units, current, days: report.weather.slice(0, days).map(dayOf) };
}

/** Some texts come as `[{ value }]`. */
function text(leaf: unknown): string | undefined {
  const value = Array.isArray(leaf) ? leaf[0]?.value : leaf;
  return (/string|number/.test(typeof value) && String(value).replace(/\s+/g, ' ').trim()) || undefined;
}

function number(leaf: unknown): number | undefined {
  const value = Number(text(leaf));
  // Adding 0 turns the service's "-0" into 0.
  return Number.isFinite(value) ? value + 0 : undefined;
}
