import * as z from 'zod';
import { configSchema } from './schema.ts';

export interface Setting {
  key: string;
  schema: z.core.JSONSchema.JSONSchema;
  required: boolean;
}

export interface Section {
  name: string;
  /** As it is written in TOML: `[autonomy]`, `[[rules]]` or `[secrets.NAME]`. */
  header: string;
  /** Whether the section is one table, rather than a list or a map of them. */
  single: boolean;
  settings: Setting[];
}

type Schema = z.core.JSONSchema.JSONSchema;

/** Every section and key that the config takes, for suggestions, the starter file and the reference. */
export function outline(): Section[] {
  const { properties = {} } = z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties as Record<string, Schema>).map(([name, schema]) => {
    if (schema.items) return sectionOf(name, `[[${name}]]`, schema.items as Schema, false);
    if (schema.properties) return sectionOf(name, `[${name}]`, schema, true);
    return sectionOf(name, `[${name}.NAME]`, schema.additionalProperties as Schema, false);
  });
}

function sectionOf(name: string, header: string, table: Schema, single: boolean): Section {
  const settings = Object.entries(table.properties as Record<string, Schema>).map(([key, schema]) => ({
    key,
    schema,
    required: table.required?.includes(key) ?? false,
  }));
  return { name, header, single, settings };
}
