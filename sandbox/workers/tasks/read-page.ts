import type { PageText } from '../../../src/contract/documents.ts';
import { readHtml } from '../../pages/html/read-html.ts';
import { obstacleIn } from '../../pages/obstacle.ts';
import { refreshOf } from '../../pages/refresh.ts';
import { defineTask } from '../task.ts';

export default defineTask(({ html, ...options }: { html: string; url: string; full?: boolean }): PageText => {
  const page = readHtml(html, options);
  return { ...page, refresh: refreshOf(html, options.url), obstacle: obstacleIn(html, page) };
});
