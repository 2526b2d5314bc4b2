import * as z from 'zod';
import { callMachine } from '../../../machines/call.ts';
import { chartOf } from '../../../machines/chart.ts';
import { messageOf } from '../../contract/failure.ts';
import type { Verification } from '../../journal/journal.ts';
import type { Trace } from '../../runtime/api.ts';
import { route } from '../route.ts';
import { callSummary, status } from '../schemas.ts';

export interface ChainStatus {
  running: boolean;
  last?: Pick<Verification, 'ok' | 'problems'> & Partial<Verification> & { at: string };
}

const count = z.coerce.number().int().min(1);
const filter = z.string().min(1).max(500).optional();

export function traceRoutes(trace: Trace, verify: () => Promise<Verification>) {
  const chain: ChainStatus = { running: false };

  async function check(): Promise<void> {
    chain.running = true;
    const found = await verify().catch((error) => ({
      ok: false,
      problems: [`It could not be checked: ${messageOf(error)}`],
    }));
    Object.assign(chain, {
      running: false,
      last: { ...found, problems: found.problems.slice(0, 20), at: new Date().toISOString() },
    });
  }

  return [
    route({
      method: 'get',
      path: '/api/traces',
      role: 'operator',
      summary: 'Find calls, latest first. While there is a next, ask again with it as before',
      params: z.strictObject({
        ...{
          session: filter,
          tool: filter,
          status: status.optional(),
          text: filter.describe('In the arguments or the id'),
        },
        ...{ before: count.optional(), limit: count.max(200).default(50) },
      }),
      replies: { 200: ['Some calls', z.object({ calls: z.array(callSummary), next: z.int().optional() })] },
      handle: async ({ params }) => [200, await trace.search(params)],
    }),
    route({
      method: 'get',
      path: '/api/traces/{id}',
      role: 'operator',
      summary: 'Get one call, with its events, connections and outcome',
      params: z.object({ id: z.string() }),
      replies: { 200: ['The call', callSummary] },
      handle: async ({ params }) => [200, await trace.show(params.id)],
    }),
    route({
      method: 'get',
      path: '/api/sessions',
      role: 'operator',
      summary: 'List the sessions that were last active',
      replies: {
        200: ['At most 100', z.array(z.looseObject({ id: z.string(), workspace: z.string(), lastAt: z.string() }))],
      },
      handle: async () => [200, await trace.sessions({ limit: 100 })],
    }),
    route({
      method: 'get',
      path: '/api/machine',
      role: 'operator',
      summary: "Get the states and transitions of a call's statechart",
      replies: { 200: 'The chart' },
      handle: async () => [200, chartOf(callMachine)],
    }),
    route({
      method: 'get',
      path: '/api/chain',
      role: 'operator',
      summary: "Get the result of the journal's last check",
      replies: { 200: 'Whether a check is running, and the last result' },
      handle: async () => [200, chain],
    }),
    route({
      method: 'post',
      path: '/api/chain',
      role: 'operator',
      summary: 'Start a check of the journal',
      replies: { 202: 'It is running' },
      async handle() {
        if (!chain.running) void check();
        return [202, chain];
      },
    }),
  ];
}
