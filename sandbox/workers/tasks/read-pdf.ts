import { PDFiumLibrary } from '@hyzyla/pdfium';
import { readPdf } from '../../pages/read-pdf.ts';
import { defineTask } from '../task.ts';

const library = await PDFiumLibrary.init();

export default defineTask(({ bytes, enough }: { bytes: Uint8Array; enough: number }) =>
  readPdf(library, bytes, enough),
);
