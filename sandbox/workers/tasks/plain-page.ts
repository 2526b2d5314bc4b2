import { plainHtml } from '../../pages/plain-html.ts';
import { defineTask } from '../task.ts';

export default defineTask(({ html, url }: { html: string; url: string }) => plainHtml(html, url));
