import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled } from '../../contract/web-settings.ts';
import { browserOpen } from './browser-open.ts';

export const browserFamily = defineFamily({
  section: 'browser',
  config: z.strictObject({ enabled: enabled(false, 'browser_open'), ...hostLists([]) }),
  tools: () => [browserOpen],
});
