import { createInterface } from 'node:readline';
import type { Answer, ApprovalRequest } from '../contract/approval.ts';
import { requestLines } from './print/request.ts';
import { painterFor } from './print/style.ts';

type Question = (prompt: string) => Promise<string | undefined>;

const via = 'terminal';
const clearLine = '\r\u001b[K';

export async function askOnTerminal(request: ApprovalRequest, signal: AbortSignal): Promise<Answer | undefined> {
  const { stdin, stderr } = process;
  stderr.write(`${requestLines(request, painterFor(stderr)).join('\n')}\n`);

  // The terminal keeps its own line editing, so Ctrl-C stays a signal and cancels the call.
  const reader = createInterface({ input: stdin, terminal: false, signal });
  const lines = reader[Symbol.asyncIterator]();
  const question: Question = async (prompt) => {
    stderr.write(prompt);
    const { value, done } = await lines.next();
    if (done) stderr.write(clearLine);
    return done ? undefined : value.trim();
  };

  try {
    const answer = await choose(question, request.grants.length > 0);
    return signal.aborted ? undefined : answer;
  } finally {
    reader.close();
  }
}

/** There is no default: a stray Enter must not answer. The end of input denies. */
async function choose(question: Question, offersAlways: boolean): Promise<Answer> {
  const prompt = `Allow it? [y] once  ${offersAlways ? '[a] always  ' : ''}[n] deny: `;
  for (;;) {
    const reply = await question(prompt);
    if (reply === undefined) return { decision: 'deny', via };
    if (/^(y|yes|o|once)$/i.test(reply)) return { decision: 'approve', via };
    if (/^(a|always)$/i.test(reply) && offersAlways) return { decision: 'approve', always: true, via };
    if (/^(n|no|d|deny)$/i.test(reply)) {
      return { decision: 'deny', reason: (await question('Reason, for the model (optional): ')) || undefined, via };
    }
  }
}
