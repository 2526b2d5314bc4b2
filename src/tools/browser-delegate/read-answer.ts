import * as z from 'zod';
import type { Delegated } from '../../contract/desktop.ts';
import { Failure } from '../../contract/failure.ts';

/** Without a browser the CLI still reports success, and only its words say otherwise. */
const gaveUp = /^\W*FAILED:|extension.{0,40}(?:not|n't) (?:connected|detected|installed)/i;

export function readAnswer(program: string, { exitCode, stdout, stderr }: Delegated) {
  const report = parse(stdout);
  const answer = report?.result ?? report?.errors?.join('\n') ?? stdout.trim();
  const refusals = report?.permission_denials?.length ?? 0;
  const text = refusals > 0 ? `${answer}\n[${refusals} of its steps were not permitted.]` : answer;
  const isDone = !report || (report.subtype === 'success' && !report.is_error);
  if (exitCode === 0 && isDone && answer !== '' && !gaveUp.test(answer.slice(0, 300))) {
    return { text, data: { turns: report?.num_turns, costUsd: report?.total_cost_usd } };
  }
  const cause = report && report.subtype !== 'success' ? report.subtype : `exit code ${exitCode}`;
  const message = `${program} did not finish the task (${cause}), and may have done part of it. Tell the user what it said:`;
  throw new Failure('delegate_failed', message, {
    output: [text, stderr.trim()].filter(Boolean).join('\n') || 'Nothing.',
  });
}

function parse(stdout: string) {
  const schema = z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean().optional(),
    result: z.string().optional(),
    errors: z.array(z.coerce.string()).optional(),
    num_turns: z.number().optional(),
    total_cost_usd: z.number().optional(),
    permission_denials: z.array(z.unknown()).optional(),
  });
  try {
    return schema.parse([JSON.parse(stdout)].flat().at(-1));
  } catch {
    return undefined;
  }
}
