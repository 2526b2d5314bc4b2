import { abridge } from '../../contract/characters.ts';
import { Failure } from '../../contract/failure.ts';
import { heading, startWithin } from '../reply-text.ts';

export interface Problem {
  code: string;
  message: string;
}

/** What was made of a URL, by us or by Firecrawl. */
export interface Reading {
  kind: 'html' | 'text' | 'pdf' | 'binary';
  url: string;
  status: number;
  type: string;
  title?: string;
  text: string;
  /** The size at which the download was stopped. */
  stoppedAt?: number;
  /** Where a page that is only a meta refresh leads. */
  leadsTo?: string;
  /** Why this is not the page that was asked for. */
  problem?: Problem;
  source?: 'firecrawl';
  /** For the model, below the text. */
  note?: string;
}

const keptOfError = 2000;
const setting = 'see [web_fetch] max_response_size';

/** The result of the call, or its failure. */
export function present(reading: Reading, limit: number) {
  const { kind, url, status, type, title, text, stoppedAt, problem, source = 'direct', note } = reading;
  const start = startWithin(text, limit);
  const truncated = start !== undefined || stoppedAt !== undefined;
  const data = { url, status, content_type: type, title, truncated, source };
  const cut =
    start === undefined ? `The download was cut after ${stoppedAt} bytes` : `The text is cut after ${limit} bytes`;
  const body = truncated ? `${start ?? text}…\n[${cut}: ${setting}]` : text;
  const above = kind === 'text' && !problem ? '' : heading(title, url);
  const shown = [above, problem ? abridge(body, keptOfError) : body, note && `[${note}]`].filter(Boolean).join('\n\n');
  if (problem) throw new Failure(problem.code, problem.message, { output: shown, data });
  return { text: shown || '[The reply is empty]', data };
}
