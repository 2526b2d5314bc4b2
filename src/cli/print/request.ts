import type { ApprovalRequest } from '../../contract/approval.ts';
import { describeGrants } from '../../mcp/describe-grants.ts';
import { diffLines, linesOf, type Paint } from './style.ts';
import { duration } from './units.ts';

/** All of a request, never cut. The bar at the left keeps what an agent wrote from passing for our own lines. */
export function requestLines(request: ApprovalRequest, paint: Paint): string[] {
  const { id, tool, session, workspace, details, diff, grants, expiresAt } = request;
  const left = duration(Math.max(0, Date.parse(expiresAt) - Date.now()));
  const facts = [`In ${workspace}, session ${session}. Expires in ${left}.`];
  if (grants.length > 0) facts.push(`"Always" also allows, for this session: ${describeGrants(grants)}`);

  const body = [
    ...linesOf(details).map((line) => paint(undefined, line)),
    ...(diff ? ['', ...diffLines(diff, paint)] : []),
    '',
    ...linesOf(facts.join('\n')).map((line) => paint('dim', line)),
  ];
  return [`${paint('yellow', id)}  ${paint('bold', tool)}`, ...body.map((line) => `${paint('yellow', '│')} ${line}`)];
}
