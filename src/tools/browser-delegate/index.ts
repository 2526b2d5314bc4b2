import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { hostLists } from '../../contract/hosts.ts';
import { enabled, timeoutSecs } from '../../contract/web-settings.ts';
import { browserDelegate } from './browser-delegate.ts';

const lists = hostLists([]);

const config = z.strictObject({
  enabled: enabled(false, 'browser_delegate'),
  cli_binary: z
    .string()
    .min(1)
    .default('claude')
    .describe("A CLI that takes Claude Code's flags, by name or absolute path"),
  chrome_profile_dir: z.string().default('').describe('The profile that the CLI is told to use'),
  ...lists,
  allowed_domains: z
    .preprocess((list = []) => (Array.isArray(list) && list.length === 0 ? ['*'] : list), lists.allowed_domains)
    .prefault([])
    .describe('Public hosts that a task may name; empty is all that are not blocked'),
  task_timeout_secs: timeoutSecs(120),
});

export type Settings = z.output<typeof config>;

export const browserDelegateFamily = defineFamily({
  section: 'browser_delegate',
  config,
  tools: (settings) => [browserDelegate(settings)],
});
