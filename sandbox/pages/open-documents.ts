import type { CallScope } from '../../src/contract/capabilities.ts';
import type { Documents } from '../../src/contract/documents.ts';
import type { Workers } from '../workers/open-workers.ts';

export function openDocuments({ workers }: { workers: Workers }) {
  return {
    grant: (scope: CallScope): Documents => ({
      readSearchPage: (html) => workers.run('read-search-page', html, scope),
      readPdf: (bytes, enough) => workers.runApart('read-pdf', { bytes, enough }, scope),
    }),
  };
}
