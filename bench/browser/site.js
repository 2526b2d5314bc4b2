import { once } from 'node:events';
import { createServer } from 'node:http';

const form = (title) => `<title>${title}</title><link rel=icon href=data:,><h1>Orders</h1>
  <input id=name aria-label=Name oninput="log.textContent = value">
  <button id=count onclick="log.textContent = ++clicks">Count</button>
  <button id=load onclick="fetch('/next').then((reply) => reply.text()).then((text) => { log.textContent = text })">Load</button>
  <button id=spin onclick="for (;;);">Spin</button>
  <p id=log></p><script>let clicks = 0</script>`;

/** A saved page names hosts on the internet. It may load nothing from them, and runs no script. */
const itselfAlone = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; sandbox allow-same-origin";

/** Serves a form at `/form/TITLE`, each of `articles` at `/article/INDEX`, and a count of its requests at `/next`. */
export async function serveSite(articles) {
  let replies = 0;
  const server = createServer(({ url }, response) => {
    const [, kind, name] = url.split('/');
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (kind === 'form') response.end(form(name));
    else if (kind === 'article') response.setHeader('content-security-policy', itselfAlone).end(articles[name]);
    else response.end(kind === 'next' ? `Reply ${++replies}` : '');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, lastReply: () => `Reply ${replies}` };
}
