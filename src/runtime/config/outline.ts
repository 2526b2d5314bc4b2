import * as z from 'zod';
import { configSchema } from './schema.ts';

export interface Setting {
  key: string;
  schema: z.core.JSONSchema.JSONSchema;
  required: boolean;
}

export interface Section {
  /** With dots, for a section within another: `web_fetch.firecrawl`. */
  name: string;
  /** As it is written in TOML: `[autonomy]`, `[[rules]]` or `[secrets.NAME]`. */
  header: string;
  /** Whether the section is one table, rather than a list or a map of them. */
  single: boolean;
  /** Without the sections within it, which follow it in the outline. */
  settings: Setting[];
}

type Schema = z.core.JSONSchema.JSONSchema;

/** Every section and key that the config takes, for suggestions, the starter file and the reference. */
export function outline(): Section[] {
  const { properties = {} } = z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
    if (schema.items) return sectionsOf(name, `[[${name}]]`, schema.items as Schema, false);
    if (schema.properties) return sectionsOf(name, `[${name}]`, schema, true);
    return sectionsOf(name, `[${name}.NAME]`, schema.additionalProperties as Schema, false);
  });
}

function sectionsOf(name: string, header: string, table: Schema, single: boolean): Section[] {
  const all = settingsOf(table);
  const inner = all.filter(({ schema }) => single && schema.properties);
  return [
    { name, header, single, settings: all.filter((setting) => !inner.includes(setting)) },
    ...inner.flatMap(({ key, schema }) => sectionsOf(`${name}.${key}`, `[${name}.${key}]`, schema, true)),
  ];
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
