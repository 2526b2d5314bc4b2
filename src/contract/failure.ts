import { inspect } from 'node:util';

export interface FailureDetails {
  /** How the call ends. The default is `failed`. */
  status?: 'failed' | 'denied' | 'cancelled' | 'timed_out' | 'interrupted';
  /** What the work produced before it failed. It follows the message in the outcome's text. */
  output?: string;
  data?: unknown;
  cause?: unknown;
}

/** The one failure type. `code` is for programs; `message` names the cause and says what to do next. */
export class Failure extends Error {
  override readonly name = 'Failure';
  readonly code: string;
  readonly details: FailureDetails;

  constructor(code: string, message: string, details: FailureDetails = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.details = details;
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === 'string' ? error : inspect(error);
}

/** The `code` of a `Failure` or of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
