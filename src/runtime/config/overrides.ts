import type * as z from 'zod';
import type { Environment, Family } from '../../contract/family.ts';
import { families } from '../../tools/families.ts';
import { isTable, type KeyPath } from './problem.ts';

const truths: Record<string, boolean> = {
  true: true,
  1: true,
  yes: true,
  on: true,
  false: false,
  0: false,
  no: false,
  off: false,
};

/** Lays the families' environment variables over the settings. `variableAt` names the one behind a setting. */
export function override(written: unknown, env: Environment) {
  const settings = isTable(written) ? { ...written } : undefined;
  const variables = new Map<string, string>();

  for (const { section, config, overrides = {} } of families as readonly Pick<
    Family,
    'section' | 'config' | 'overrides'
  >[]) {
    for (const [variable, key] of Object.entries(overrides)) {
      const [text, table] = [env[variable]?.trim(), settings?.[section] ?? {}];
      if (!text || !settings || !isTable(table)) continue;
      const schema = (config as unknown as z.ZodObject).shape[key];
      const readings = [text, text.toLowerCase(), Number(text), truths[text.toLowerCase()] ?? text];
      const value =
        readings.find((reading) => schema.safeParse(reading).success) ?? (/^\d+$/.test(text) ? Number(text) : text);
      settings[section] = { ...table, [key]: value };
      variables.set(`${section}.${key}`, variable);
    }
  }
  return { settings: settings ?? written, variableAt: (path: KeyPath) => variables.get(path.join('.')) };
}
