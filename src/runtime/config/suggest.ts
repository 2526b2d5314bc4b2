import { closest } from 'fastest-levenshtein';

export function didYouMean(written: string, names: readonly string[]): string {
  return `Did you mean "${closest(written.toLowerCase(), names)}"?`;
}

/** What was written is not repeated: it may be a secret in the wrong place. */
export function oneOf(names: readonly string[], written: unknown): string {
  const choices = `one of ${names.join(', ')}.`;
  return typeof written === 'string' ? `${choices} ${didYouMean(written, names)}` : choices;
}
