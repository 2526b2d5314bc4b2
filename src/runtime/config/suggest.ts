import { closest } from 'fastest-levenshtein';

export function didYouMean(written: string, names: readonly string[]): string {
  const wanted = written.toLowerCase();
  const holding = names.filter((name) => name.toLowerCase().includes(wanted));
  return `Did you mean "${closest(wanted, holding.length > 0 ? holding : names)}"?`;
}

/** What was written is not repeated: it may be a secret in the wrong place. */
export function oneOf(names: readonly string[], written: unknown): string {
  const choices = `one of ${names.join(', ')}.`;
  return typeof written === 'string' ? `${choices} ${didYouMean(written, names)}` : choices;
}
