import type { Documents } from '../../contract/documents.ts';
import { Failure } from '../../contract/failure.ts';
import type { WebReply } from '../../contract/network.ts';
import type { Reading } from './reading.ts';

export async function readPdf(
  { body, cut }: WebReply,
  documents: Documents,
  limit: number,
): Promise<Pick<Reading, 'text' | 'problem'>> {
  if (cut) {
    const message = `The PDF is over ${body.length} bytes, and a part cannot be read. Ask the user to raise [web_fetch] max_response_size.`;
    throw new Failure('too_large', message);
  }
  const { pages, pageCount } = await documents.readPdf(body, limit);
  if (pages.every((page) => page === undefined)) {
    throw new Failure('pdf_broken', 'The PDF is damaged: no page of it can be opened. Try another source.');
  }
  if (!pages.some(Boolean)) {
    const message = `The PDF has no text in its ${pageCount} page(s), and is probably scanned. Try another source.`;
    return { text: '', problem: { code: 'pdf_scanned', message } };
  }
  const shown = pages.map((text, index) => {
    const page = `Page ${index + 1} of ${pageCount}`;
    if (text) return `[${page}]\n${text}`;
    return `[${page}: ${text === undefined ? 'damaged' : 'no text, so blank or scanned'}]`;
  });
  return { text: shown.join('\n\n') };
}
