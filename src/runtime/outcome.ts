import type { CallEvent, History, Result } from '../contract/event.ts';
import { isEnding } from '../contract/event.ts';
import { Failure, messageOf } from '../contract/failure.ts';
import type { Ending, Outcome } from '../contract/outcome.ts';
import { cutForCaller, cutForJournal } from './cut.ts';

export type EndingEvent = CallEvent & { type: Ending };

export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('tool_error', `The tool failed: ${messageOf(error)}`, { cause: error });
}

export function endingOf({ code, message, details: { status = 'failed', output, data } }: Failure): EndingEvent {
  const text = cutForJournal(output ? `${message}\n${output}` : message);
  return { type: status, body: { result: { text, data, error: { code, message: cutForJournal(message) } } } };
}

export function outcomeFrom(id: string, tool: string, status: Outcome['status'], result: Result): Outcome {
  const { text, media = [], data, error } = result;
  const content = text === '' && media.length > 0 ? media : [{ type: 'text', text: cutForCaller(text, id) }, ...media];
  return {
    id,
    tool,
    status,
    content,
    ...(data !== undefined && { data }),
    ...(error && { error: { code: error.code, message: cutForCaller(error.message, id) } }),
  } as Outcome;
}

/** The outcome on record, if the call is over. */
export function outcomeOf(history: History): Outcome | undefined {
  const [{ call, body }] = history;
  const last = history.at(-1);
  return last && isEnding(last) ? outcomeFrom(call, body.tool, last.type, last.body.result) : undefined;
}
