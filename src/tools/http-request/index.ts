import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, timeoutSecs } from '../../contract/web-settings.ts';
import { httpRequest } from './http-request.ts';

const config = z.strictObject({
  enabled: enabled(false, 'http_request'),
  ...hostLists(['*']),
  allow_private_hosts: z
    .boolean()
    .default(false)
    .describe('Admit the private hosts that allowed_domains matches, except link-local ones'),
  max_response_size: z
    .int()
    .min(0)
    .default(1_000_000)
    .describe('Bytes of a body that are read; 0 is all that a result can hold, 16 MB'),
  timeout_secs: timeoutSecs(30),
});

export type Settings = z.output<typeof config>;

export const httpRequestFamily = defineFamily({
  section: 'http_request',
  config,
  tools: (settings) => [httpRequest(settings)],
});
