const tokenKey = 'toolwarden-token';

/** The token is kept where only this origin's scripts can read it. A cookie would go to every port of the host. */
export function takeTokenFromLink(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (!token) return;
  localStorage.setItem(tokenKey, token);
  history.replaceState(null, '', `/${location.hash}`);
}

export const token = () => localStorage.getItem(tokenKey) ?? '';

export function signInAs(given: string): void {
  localStorage.setItem(tokenKey, /tw\.[\w.-]+/.exec(given)?.[0] ?? '');
  location.reload();
}

export const request = (path: string, init?: RequestInit) =>
  fetch(path, { ...init, headers: { authorization: `Bearer ${token()}` } });

export async function api<Reply>(path: string, method = 'GET', body?: object): Promise<Reply> {
  const response = await request(path, { method, body: body && JSON.stringify(body) });
  const json = await response.json();
  if (response.ok) return json;
  throw Object.assign(new Error(json.error.message), { code: json.error.code });
}
