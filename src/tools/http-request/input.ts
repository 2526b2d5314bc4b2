import * as z from 'zod';
import { secretsNamedIn } from '../../contract/network.ts';
import { webUrl } from '../../contract/web-settings.ts';

const methods = ['GET', 'POST', 'PUT', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS'] as const;

/** With these, a server would see another host or method than the one that was judged, or another message altogether. */
const reserved = /^(?:host|x-(?:http-)?method(?:-override)?|content-length|transfer-encoding|upgrade|proxy-.*)$/i;

const headers = () =>
  z.record(z.string(), z.string()).superRefine((given, context) => {
    for (const [name, value] of Object.entries(given)) {
      const message = faultOf(name, value);
      if (message) context.addIssue({ code: 'custom', path: [name], message });
    }
  });

function faultOf(name: string, value: string): string | undefined {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return 'Not a valid header name';
  if (reserved.test(name)) return 'This header follows from the URL, the method and the body. Leave it out';
  return /[^\t -~]/.test(value) ? 'A header value is one line of ASCII. Percent-encode other text' : undefined;
}

export const input = () =>
  z
    .strictObject({
      url: webUrl.refine((url) => secretsNamedIn(url).length === 0, 'A secret can go only in a header or the body'),
      method: z
        .preprocess((method) => (typeof method === 'string' ? method.toUpperCase() : method), z.enum(methods))
        .prefault('GET'),
      headers: headers().default({}).describe('{{secret:NAME}} here or in body sends a configured secret'),
      body: z
        .preprocess((body) => (body && typeof body === 'object' ? JSON.stringify(body) : body), z.string())
        .optional(),
    })
    .refine(({ method, body }) => !body || (method !== 'GET' && method !== 'HEAD'), {
      path: ['body'],
      message: 'GET and HEAD take no body. Give another method',
    });
