import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { remembering } from '../runtime/remembering.ts';

const built = (name: string) => readFileSync(createRequire(import.meta.url).resolve(`#dashboard/${name}`), 'utf8');
const allowed = (source: string) => `'sha256-${hash('sha256', source, 'base64')}'`;

const icon = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="#4f5bd5" d="M12 1 3 5v7c0 5 4 9 9 11 5-2 9-6 9-11V5z"/></svg>',
);

function dashboard() {
  const [script, style] = [built('app.js'), built('app.css')];
  const policy = [
    ...[
      "default-src 'none'",
      `script-src ${allowed(script)}`,
      `style-src ${allowed(style)}`,
      'img-src data:',
      'media-src data:',
    ],
    // `frame-src` also keeps a canvas from navigating its own frame to another site.
    ...["connect-src 'self'", "frame-src 'self'", "frame-ancestors 'none'", "base-uri 'none'", "form-action 'none'"],
    // No text can then become markup, even by our own mistake.
    ...["require-trusted-types-for 'script'", "trusted-types 'none'"],
  ];
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>Toolwarden</title>`;
  return {
    html: `<!doctype html><html lang="en">${head}<link rel="icon" href="data:image/svg+xml,${icon}"><style>${style}</style><body><script>${script}</script>`,
    headers: { 'content-security-policy': policy.join('; '), 'cross-origin-opener-policy': 'same-origin' },
  };
}

/** The document that a canvas is written into. It has no origin, and no way to the network. */
function stage() {
  const policy = [
    ...[
      'sandbox allow-scripts',
      "default-src 'none'",
      "script-src 'unsafe-inline' 'unsafe-eval'",
      "style-src 'unsafe-inline'",
    ],
    ...['img-src data: blob:', 'media-src data: blob:', 'font-src data:', "form-action 'none'", "base-uri 'none'"],
    ...["frame-ancestors 'self'", "require-trusted-types-for 'script'", 'trusted-types default'],
  ];
  return {
    html: `<!doctype html><meta charset="utf-8"><script>${built('stage.js')}</script>`,
    // The last two cover what a content security policy does not: look-ups and early connections.
    headers: {
      'content-security-policy': policy.join('; '),
      'x-dns-prefetch-control': 'off',
      'connection-allowlist': '()',
    },
  };
}

/** These hold no data. The dashboard asks for that with its token. */
export const createPages = () => remembering((path: '/' | '/stage') => (path === '/' ? dashboard() : stage()));
