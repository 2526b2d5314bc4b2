import type { CallScope } from '../../src/contract/capabilities.ts';
import type { Documents } from '../../src/contract/documents.ts';
import type { Fence } from '../../src/policy/fence.ts';
import type { Workers } from '../workers/open-workers.ts';
import { findTextBrowser, layOut } from './text-browsers.ts';

const sample = { html: '<title>a</title><h1>b</h1><p>c <a href="d">e</a>', url: 'https://example.com/' };

export function openDocuments({ workers, fence }: { workers: Workers; fence: Fence }) {
  return {
    grant: (scope: CallScope): Documents => ({
      readSearchPage: (html) => workers.run('read-search-page', html, scope),
      expectPage: (use) => workers.warm(use === 'layOut' ? 'plain-page' : 'read-page', sample),
      readPage: (html, options) => workers.run('read-page', { html, ...options }, scope),
      async layOut(source, { url, browser }) {
        const program = findTextBrowser(fence.roots, browser);
        const { html, ...page } = await workers.run('plain-page', { html: source, url }, scope);
        return { ...page, text: await layOut(program, html, scope.signal), browser: program.name };
      },
      readPdf: (bytes, enough) => workers.runApart('read-pdf', { bytes, enough }, scope),
    }),
  };
}
