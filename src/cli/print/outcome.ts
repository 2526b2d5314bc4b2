import type { Outcome } from '../../contract/outcome.ts';

/** The outcome as text. Media cannot be shown on a terminal, so it is named. */
export function outcomeText({ content }: Outcome): string {
  const parts = content.map((block) =>
    block.type === 'text'
      ? block.text
      : `[${block.mimeType}, ${Buffer.byteLength(block.data, 'base64')} bytes; --json prints it]`,
  );
  return parts.join('\n');
}
