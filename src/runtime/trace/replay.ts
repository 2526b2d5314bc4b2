import { fold, statusOf } from '../../../machines/call.ts';
import { eventIn, type History, type Judgement } from '../../contract/event.ts';
import { messageOf } from '../../contract/failure.ts';
import type { Decision } from '../../contract/policy.ts';
import type { Journal } from '../../journal/journal.ts';
import { compilePolicy, decide } from '../../policy/decide.ts';
import type { Replay } from '../api.ts';
import { remembering } from '../remembering.ts';

/** Runs what is on record through the machine and the policy that drive live calls. It writes and executes nothing. */
export async function replay(journal: Journal, filter: { session?: string } = {}): Promise<Replay> {
  const sessionOf = remembering((session: string) => ({
    grants: remembering((count: number) => journal.grants(session).then((all) => all.slice(0, count))),
    policy: remembering(async (key: string) => {
      const event = await journal.find(session, 'policy', key);
      return event && compilePolicy(event.body);
    }),
  }));

  async function rejudge([{ session, body }]: History, judgement: Judgement): Promise<string | undefined> {
    const { effects, circumstances } = judgement;
    const policy = await sessionOf(session).policy(judgement.policy);
    if (!policy) return 'The policy that was in force is not on record.';
    const grants = await sessionOf(session).grants(judgement.grants ?? 0);
    const recorded = gist(judgement.decision);
    const replayed = gist(decide({ tool: body.tool, effects, grants, circumstances }, policy));
    return recorded === replayed ? undefined : `The record says ${recorded}, but the policy gives ${replayed}.`;
  }

  async function differenceIn(history: History): Promise<string | undefined> {
    const { state, refused } = fold(history);
    if (refused) return `"${refused.type}" cannot happen in the state ${statusOf(state)}.`;
    const [asked, started] = [eventIn(history, 'asked'), eventIn(history, 'started')];
    if (
      asked &&
      started &&
      JSON.stringify(asked.body.judgement.effects) !== JSON.stringify(started.body.judgement.effects)
    ) {
      return 'It ran with other effects than those that were approved.';
    }
    for (const { body } of history) {
      const difference = 'judgement' in body && body.judgement && (await rejudge(history, body.judgement));
      if (difference) return difference;
    }
    return undefined;
  }

  const differences: Replay['differences'] = [];
  let calls = 0;
  for await (const { call: id } of journal.calls(filter)) {
    calls += 1;
    let tool = '';
    try {
      const history = await journal.history(id);
      tool = history?.[0].body.tool ?? '';
      const difference = history && (await differenceIn(history));
      if (difference) differences.push({ id, tool, difference });
    } catch (error) {
      differences.push({ id, tool, difference: messageOf(error) });
    }
  }
  return { ok: differences.length === 0, calls, differences };
}

/** Without the reasons, whose wording may change from one release to the next. */
function gist(decision: Decision): string {
  return `${decision.verdict} (${decision.class}, by ${decision.because.map(({ rule }) => rule).join(' and ')})`;
}
