import type { Answer } from '../../contract/approval.ts';
import { abridge } from '../../contract/characters.ts';
import { type CallEvent, eventIn, type History } from '../../contract/event.ts';
import { Failure } from '../../contract/failure.ts';
import { type EndingEvent, endingOf } from '../outcome.ts';
import { userName } from '../user-name.ts';

const longestReason = 10_000;

export function answerEvent(history: History, answer: Answer): CallEvent {
  const { decision, always, reason, by = userName(), via = 'library' } = answer;
  const respondent = { by: String(by), via: String(via) };
  if (decision === 'approve') {
    const grants = always === true ? eventIn(history, 'asked')?.body.grants : undefined;
    return { type: 'approved', body: grants?.length ? { ...respondent, grants } : respondent };
  }
  if (decision !== 'deny') throw new Failure('invalid_answer', 'An answer\'s decision must be "approve" or "deny".');
  const why = reason ? `Their reason: ${abridge(String(reason), longestReason)}` : 'Ask them what to do instead.';
  const { body } = denial('denied_by_user', `The user denied this call, so do not repeat it as it is. ${why}`);
  return { type: 'denied', body: { ...body, respondent } };
}

export function expiry(): EndingEvent {
  return denial('approval_timeout', 'Nobody answered in time, so the call was denied. Ask the user, then call again.');
}

export const denial = (code: string, message: string) => endingOf(new Failure(code, message, { status: 'denied' }));
