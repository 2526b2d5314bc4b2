import type { CookieData } from 'puppeteer-core';
import type { Bidi } from './bidi.ts';

/* Cookies are kept in the form that the other back ends use, so that a login carries over from one to another. */

const partitionOf = (userContext: string) => ({ type: 'storageKey', userContext });
const sameSites: Record<string, CookieData['sameSite']> = { strict: 'Strict', lax: 'Lax', none: 'None' };

export async function readCookies(bidi: Bidi, userContext: string): Promise<CookieData[]> {
  const { cookies } = await bidi.send('storage.getCookies', { partition: partitionOf(userContext) });
  return cookies.map(({ name, value: { type, value }, domain, path, httpOnly, secure, sameSite, expiry = -1 }) => ({
    ...{ name, domain, path, httpOnly, secure, expires: expiry },
    value: type === 'base64' ? atob(value) : value,
    // Chromium reports an unset SameSite as `none` at times, and takes that only from a secure cookie.
    sameSite: sameSite === 'none' && !secure ? undefined : sameSites[sameSite],
  }));
}

export async function writeCookies(bidi: Bidi, userContext: string, cookies: CookieData[]): Promise<void> {
  const writing = cookies.map(({ name, value, domain, path, httpOnly, secure, sameSite, expires = -1 }) => {
    const cookie = {
      ...{ name, domain, path, httpOnly, secure },
      value: { type: 'string', value },
      sameSite: sameSite?.toLowerCase(),
      expiry: expires > 0 ? Math.floor(expires) : undefined,
    };
    // One that has expired meanwhile is refused.
    return bidi.tell('storage.setCookie', { cookie, partition: partitionOf(userContext) });
  });
  await Promise.all(writing);
}
