import { openRuntime, textOf } from '../support/open-runtime.js';
import { internet, serve } from '../support/web.js';

export const prose = 'Owls hunt at night, and their soft feathers let them fly without a sound. '.repeat(3).trim();
export const article = `<!doctype html><title>Owls</title><nav><a href="/menu">Menu</a></nav>
  <article><h1>All about owls</h1><p>${prose}</p><p>See <a href="barn">barn owls</a> for more.</p></article>`;

/** A handler that sends one reply. A `type` of null sends no label. */
export const reply =
  (body, type = 'text/html', status = 200, headers = {}) =>
  (_, response) =>
    response.writeHead(status, { ...(type && { 'content-type': type }), ...headers }).end(body);

export const redirect = (location) => reply('', null, 302, { location });

/** Serves `routes` by path: each is a handler, or HTML. */
export const serveSite = (routes) =>
  serve((request, response) => {
    const route = routes[request.url] ?? reply('Nothing here', 'text/plain', 404);
    return (typeof route === 'string' ? reply(route) : route)(request, response);
  });

/** A runtime with `tool` on, for which `routes` are at http://owls.example.com. */
export async function openSite(routes, { tool = 'web_fetch', settings, hosts, ...options } = {}) {
  const site = await serveSite(routes);
  const network = internet({ 'owls.example.com': site, ...hosts });
  const opened = await openRuntime({ config: { [tool]: { enabled: true, ...settings } }, network, ...options });
  async function get(path = '/', input = {}, callOptions = {}) {
    const url = new URL(path, 'http://owls.example.com').href;
    const outcome = await opened.session.call(tool, { url, ...input }, callOptions);
    return { ...outcome, code: outcome.error?.code, text: textOf(outcome) };
  }
  return { ...opened, site, get };
}
