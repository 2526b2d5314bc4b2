import type { Forecast } from './forecast.ts';

const symbols = {
  metric: { degrees: '°C', speed: ' km/h', depth: ' mm', distance: ' km', pressure: ' hPa' },
  imperial: { degrees: '°F', speed: ' mph', depth: ' in', distance: ' mi', pressure: ' inHg' },
};

type Fact = [label: string, value: string | number | undefined, unit?: string];

const listOf = (...facts: Fact[]) =>
  facts
    .flatMap(([label, value, unit = '']) => (value === undefined ? [] : `${label} ${value}${unit}`.trim()))
    .join(', ');

export function describeForecast(location: string, { station, units, current, days }: Forecast): string {
  const { degrees, speed, depth, distance, pressure } = symbols[units];
  const now = listOf(
    ['', current.conditions],
    ['', current.temperature, degrees],
    ['feels like', current.feelsLike, degrees],
    ['humidity', current.humidity, '%'],
    ['wind', current.wind, `${speed}${current.windFrom ? ` from ${current.windFrom}` : ''}`],
    ['precipitation', current.precipitation, depth],
    ['visibility', current.visibility, distance],
    ['pressure', current.pressure, pressure],
    ['cloud', current.cloud, '%'],
    ['UV', current.uv],
  );
  const dayLines = days.flatMap(({ date, high, low, sunHours, sunrise, sunset, moonPhase, hourly }) => [
    `${date}: ${listOf(['high', high, degrees], ['low', low, degrees], ['sun', sunHours, ' h'], ['sunrise', sunrise], ['sunset', sunset], ['moon', moonPhase])}`,
    ...hourly.map(
      ({ time, conditions, temperature, wind, rainChance, snowChance }) =>
        `  ${time} ${listOf(['', conditions], ['', temperature, degrees], ['wind', wind, speed], ['rain', rainChance, '%'], ['snow', snowChance || undefined, '%'])}`,
    ),
  ]);
  return [
    `Weather for ${location}${station && ` (nearest place: ${station})`}`,
    `Now${current.observed ? ` (${current.observed})` : ''}: ${now}`,
    ...dayLines,
  ].join('\n');
}
