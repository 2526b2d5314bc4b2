import type { Answer } from '../../contract/approval.ts';
import { describeGrants } from '../../mcp/describe-grants.ts';
import { type Action, type ExitCode, exitCodes, type Invocation } from '../invocation.ts';
import { requestLines } from '../print/request.ts';
import { counted } from '../print/units.ts';
import { withOperator } from '../with-operator.ts';

export const approvals: Action = async ({ flags, out }) => {
  const requests = await withOperator(flags, (operator) => operator.approvals.list());
  out.result(requests, (paint) => {
    if (requests.length === 0) return ['No call is waiting.'];
    const id = requests.length === 1 ? requests[0]?.id : 'ID';
    return [
      ...requests.flatMap((request) => [...requestLines(request, paint), '']),
      `${counted(requests.length, 'call')} waiting. Answer with one of:`,
      `  toolwarden approve ${id} [--always]`,
      `  toolwarden deny ${id} [--reason TEXT]`,
    ];
  });
  return exitCodes.done;
};

export const approve: Action = (invocation) =>
  give({ decision: 'approve', always: invocation.flags.always }, invocation);

export const deny: Action = (invocation) => give({ decision: 'deny', reason: invocation.flags.reason }, invocation);

async function give(answer: Answer, { flags, operands: [named = ''], out }: Invocation): Promise<ExitCode> {
  const request = await withOperator(flags, (operator) => operator.approvals.answer(named, { ...answer, via: 'cli' }));
  const { id, tool, summary } = request;
  const grants = answer.always ? request.grants : [];

  out.result({ id, tool, summary, decision: answer.decision, reason: answer.reason, grants }, (paint) => {
    const verdict = answer.decision === 'approve' ? paint('green', 'Approved') : paint('red', 'Denied');
    const lines = [`${verdict} ${id}: ${paint(undefined, summary)}`];
    if (grants.length > 0) lines.push(`Also allowed, for this session: ${describeGrants(grants)}`);
    else if (answer.always) lines.push('Nothing in this call can be allowed for good, so it is approved once.');
    return lines;
  });
  return exitCodes.done;
}
