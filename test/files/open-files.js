import { openRuntime, textOf } from '../support/open-runtime.js';

/** A runtime at `full`, with `call` for the file tools by their short names. Outcomes carry their `text`. */
export async function openFiles(files, options = {}) {
  const opened = await openRuntime({ files, autonomy: 'full', ...options });
  async function call(tool, input, callOptions) {
    const outcome = await opened.session.call(`workspace__${tool}`, input, callOptions);
    return { ...outcome, text: textOf(outcome) };
  }
  return { ...opened, call };
}

export const failed = (code) => ({ status: 'failed', error: { code } });
export const denied = (code) => ({ status: 'denied', error: { code } });
export const succeeded = { status: 'succeeded' };

export const numberedLines = (amount) => Array.from({ length: amount }, (_, index) => `line ${index + 1}\n`).join('');
