/** Where a setting is, such as `['rules', 2, 'path']`. */
export type KeyPath = readonly PropertyKey[];

export interface Problem {
  path: KeyPath;
  /** A whole sentence. It never holds a value from the config, since any value may be a secret. */
  message: string;
}

export function nameOf(path: KeyPath): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return parts.join('').slice(1) || 'The config';
}

/** The TOML parser's tables have no prototype. Its dates and arrays do. */
export function isTable(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}
