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
  return { name, header, single, settings: settingsOf(table) };
}

/** The properties of an object's JSON Schema. */
export function settingsOf({ properties = {}, required = [] }: Schema): Setting[] {
  return Object.entries(properties as Record<string, Schema>).map(([key, schema]) => ({
    key,
    schema,
    required: required.includes(key),
  }));
}

/** A JSON Schema's type, in a few words. */
export function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items as Schema)}`;
  if (schema.properties) return `{ ${Object.keys(schema.properties).join(', ')} }`;
  return String(schema.type);
}
