import { isCredentialHeader, redacted } from '../../contract/credentials.ts';
import { Failure } from '../../contract/failure.ts';
import { secretsNamedIn, type WebReply } from '../../contract/network.ts';
import { defineTool } from '../../contract/tool.ts';
import { secretsInUrl } from '../../contract/web-settings.ts';
import { textOfBody } from '../reply-text.ts';
import type { Settings } from './index.ts';
import { input } from './input.ts';

const largestBody = 16_000_000;

export const httpRequest = (settings: Settings) =>
  defineTool({
    name: 'http_request',
    description: 'Send an HTTP request, and get the status, headers and body. Redirects are not followed.',
    input: input(),
    effects({ url, method, headers, body }) {
      const secrets = secretsNamedIn(body, ...Object.values(headers));
      return [{ kind: 'net.request', url, method, section: 'http_request', ...(secrets.length > 0 && { secrets }) }];
    },
    timeout: () => settings.timeout_secs,
    secrets: ({ url, headers }) => [...secretsInUrl(url), ...credentialsIn(headers)],
    async run({ url, method, headers, body }, { net }) {
      const isTyped = body === undefined || Object.keys(headers).some((name) => /^content-type$/i.test(name));
      const maxBytes = Math.min(settings.max_response_size || largestBody, largestBody);
      const sent = isTyped ? headers : { ...headers, 'content-type': typeOf(body) };
      const reply = await net.request({ url, method, headers: sent, body, maxBytes });

      const data = { status: reply.status, headers: withoutCredentials(reply.headers), truncated: reply.cut };
      const lines = Object.entries(data.headers).map(([name, value]) => `${name}: ${value}`);
      const text = [`HTTP ${reply.status} ${reply.statusText}`.trim(), ...lines, '', await bodyOf(reply)].join('\n');
      if (reply.status < 400) return { text, data };
      throw new Failure('http_error', `The server answered ${reply.status}. Its reply may say why:`, {
        output: text,
        data,
      });
    },
  });

async function bodyOf(reply: WebReply): Promise<string> {
  const { length } = reply.body;
  const text = await textOfBody(reply);
  if (text === undefined) return `[${reply.cut ? 'Over ' : ''}${length} bytes of binary data]`;
  const why = length < largestBody ? 'see [http_request] max_response_size' : 'no result holds more. Ask for a Range';
  return reply.cut ? `${text}…\n[Cut after ${length} bytes: ${why}]` : text;
}

/** A server may repeat a credential in its reply. A short value would also match other text. */
function credentialsIn(headers: Record<string, string>): string[] {
  const values = Object.entries(headers).flatMap(([name, value]) => (isCredentialHeader(name) ? value : []));
  const written = values.filter((value) => secretsNamedIn(value).length === 0);
  return written.map((value) => value.replace(/^[a-z]+ +/i, '')).filter(({ length }) => length >= 8);
}

function withoutCredentials(headers: Record<string, string>): Record<string, string> {
  const shown = (name: string, value: string) => {
    if (name === 'set-cookie') return value.replace(/^([^=;\n]*=)?[^;\n]*/gm, `$1${redacted}`).replaceAll('\n', ', ');
    return isCredentialHeader(name) ? redacted : value;
  };
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, shown(name, value)]));
}

const typeOf = (body: string) => (/^\s*[[{]/.test(body) ? 'application/json' : 'text/plain; charset=utf-8');
