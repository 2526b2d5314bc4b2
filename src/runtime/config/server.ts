import * as z from 'zod';
import { hostName } from '../../contract/hosts.ts';

export const server = z.strictObject({
  allowed_hosts: z
    .array(hostName)
    .default([])
    .describe('Names that the server is reached by, besides localhost and addresses'),
  requests_per_second: z.int().min(0).default(2000).describe('For each token; 0 is no limit'),
  max_open_calls: z.int().min(1).default(1000).describe('Running and waiting calls of each agent token'),
  drain_secs: z.number().min(0).max(3600).default(25).describe('How long running calls may go on after SIGTERM'),
});
