import type { PDFiumDocument, PDFiumLibrary } from '@hyzyla/pdfium';
import type { PdfText } from '../../src/contract/documents.ts';
import { Failure, messageOf } from '../../src/contract/failure.ts';

export async function readPdf(library: PDFiumLibrary, bytes: Uint8Array, enough: number): Promise<PdfText> {
  const document = await library.loadDocument(bytes).catch((error) => Promise.reject(explain(error)));
  const pageCount = document.getPageCount();
  const pages: PdfText['pages'] = [];
  for (let length = 0; pages.length < pageCount && length <= enough; ) {
    const text = textOfPage(document, pages.length);
    pages.push(text);
    length += text?.length ?? 0;
  }
  document.destroy();
  return { pages, pageCount };
}

/** The library closes a page only after drawing it, so a long document would keep every page in memory. */
interface OpenPage {
  pageIdx: number;
  module: { _FPDF_ClosePage(page: number): void };
}

function textOfPage(document: PDFiumDocument, index: number): string | undefined {
  const page = document.getPage(index);
  const { pageIdx, module } = page as unknown as OpenPage;
  if (pageIdx === 0) return undefined;
  const text = page.getText();
  module._FPDF_ClosePage(pageIdx);
  // PDFium puts U+FFFE for the hyphen of a word that a line's end has split.
  return text.replace(/[\r\0\ufffe]/g, '').trim();
}

function explain(error: unknown): unknown {
  if (error instanceof Error && error.name === 'RuntimeError') return error;
  return /password|security/i.test(messageOf(error))
    ? new Failure('pdf_encrypted', 'The PDF is encrypted, and needs a password. Ask the user for an open copy.')
    : new Failure('pdf_broken', 'The PDF is damaged, and cannot be opened. Try another source.');
}
