/** What stands for a secret. It is a plain word to a shell, so that a masked command parses like the real one. */
export const redacted = '__REDACTED__';

const names = '(?:proxy-)?authorization|(?:x-)?(?:api-key|auth-token|subscription-token)|private-token';
const header = new RegExp(`^(?:${names}|(?:set-)?cookie)$`, 'i');

export const isCredentialHeader = (name: string) => header.test(name);

/* These match the characters of a token and no others, so that nothing a person must see can hide behind the mask. */
const token = '[\\w.~+/=%-]';
const colon = `\\\\?["']?: {0,3}\\\\?["']?`;
const withScheme = `(?:bearer|basic|token) {1,3}(?=${token}{8})`;
/** The digit tells a key from the name of a variable. */
const bare = `(?=${token}{0,200}\\d)(?=${token}{12})`;
const headerValue = new RegExp(`\\b((?:${names})${colon}(?:${withScheme}|${bare}))${token}+`, 'gi');
const cookies = new RegExp(`\\bcookie${colon}${token}+(?:; ?${token}+)*`, 'gi');
const cookieValue = new RegExp(`=${token}{8,}`, 'g');

/** Hides what stands in the place of a credential header's value, as in a `curl` command. */
export function hideCredentials(text: string): string {
  return text
    .replace(headerValue, `$1${redacted}`)
    .replace(cookies, (line) => line.replace(cookieValue, `=${redacted}`));
}
