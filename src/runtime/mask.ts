import { isRecord } from './input/snapshot.ts';

/** A plain word to a shell, so that a masked command parses like the real one. */
export const redacted = '__REDACTED__';

const credentialHeader = /^(?:(?:proxy-)?authorization|cookie|(?:x-)?(?:api-key|auth-token))$/i;

/** Matches the characters of a token and no others, so that nothing a person must see can hide behind it. */
const credentialInText =
  /\b((?:authorization: {0,3}(?:bearer|basic|token) {1,3})|x-(?:api-key|auth-token): {0,3})[\w.~+/=-]{8,}/gi;

export interface Mask {
  readonly hasSecrets: boolean;
  /** Hides the known secrets. */
  text(text: string): string;
  data<T>(value: T): T;
  /** For what a caller wrote: also hides whatever stands in the place of a credential header's value. */
  request<T>(value: T): T;
  with(more: readonly string[]): Mask;
}

export function createMask(secrets: readonly string[]): Mask {
  const forms = [...new Set(secrets.filter(Boolean).flatMap(formsOf))].sort((one, other) => other.length - one.length);
  const text = (clear: string) => forms.reduce((masked, form) => masked.replaceAll(form, redacted), clear);
  const written = (clear: string, key = '') =>
    credentialHeader.test(key) ? redacted : text(clear).replace(credentialInText, `$1${redacted}`);

  return {
    hasSecrets: forms.length > 0,
    text,
    data: (value) => (forms.length > 0 ? (mapStrings(value, text) as typeof value) : value),
    request: (value) => mapStrings(value, written) as typeof value,
    with: (more) => createMask([...secrets, ...more]),
  };
}

/** As itself, in a URL, in JSON, and in Base64 at each of the three alignments. */
function formsOf(secret: string): string[] {
  const encoded = [0, 1, 2].map((shift) => {
    const bytes = Buffer.from(' '.repeat(shift) + secret);
    return bytes.toString('base64').slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  const inUrl = encodeURIComponent(secret.toWellFormed());
  const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
  return [secret, inUrl, inForm, JSON.stringify(secret).slice(1, -1), ...encoded.filter(({ length }) => length >= 10)];
}

function mapStrings(value: unknown, change: (text: string, key?: string) => string, key?: string): unknown {
  if (typeof value === 'string') return change(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, key));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [change(name), mapStrings(item, change, name)]),
  );
}
