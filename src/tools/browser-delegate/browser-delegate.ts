import * as z from 'zod';
import { isListed, isWebUrl, targetOf } from '../../contract/hosts.ts';
import { defineTool } from '../../contract/tool.ts';
import { secretsInUrl } from '../../contract/web-settings.ts';
import type { Settings } from './index.ts';
import { readAnswer } from './read-answer.ts';

const flags = [
  ...['-p', '--chrome', '--output-format', 'json', '--no-session-persistence'],
  // No tools but the browser's, and none of the user's servers, hooks or permissions.
  ...['--tools', '', '--strict-mcp-config', '--setting-sources', ''],
  ...['--allowedTools', 'mcp__claude-in-chrome', '--permission-mode', 'dontAsk'],
];

const urlsIn = (task: string) =>
  (task.match(/\b(?:[a-z][a-z\d+.-]{0,20}:\/\/|www\.)[^\s<>"'`]+/gi) ?? []).map((url) =>
    url.replace(/^www\./i, 'https://$&').replace(/[.,;:!?)\]]{1,5}$/, ''),
  );

export function browserDelegate(settings: Settings) {
  const { cli_binary: program, blocked_domains: blocked, chrome_profile_dir: profile } = settings;
  const allowed = settings.allowed_domains.includes('*')
    ? []
    : [...settings.allowed_domains, ...settings.allowed_private_hosts];
  const rules = [
    allowed.length > 0 && `Visit only these domains and their subdomains: ${allowed.join(', ')}.`,
    blocked.length > 0 && `Never visit these domains or their subdomains: ${blocked.join(', ')}.`,
    profile && `Use the Chrome profile at ${profile}.`,
    'If you cannot reach the browser or finish the task, start your answer with "FAILED:".',
  ];
  const env = {
    TOOLWARDEN_ALLOWED_DOMAINS: allowed.join(),
    TOOLWARDEN_BLOCKED_DOMAINS: blocked.join(),
    TOOLWARDEN_CHROME_PROFILE: profile,
  };

  /** A bare word such as `notes.md` may be no host at all, so it counts only if it is a blocked one. */
  const blockedIn = (task: string) =>
    task
      .split(/[^\p{L}\p{N}.-]+/u)
      .map((word) => `https://${word}`)
      .filter((url) => isWebUrl(url) && isListed(blocked, targetOf(new URL(url))));

  return defineTool({
    name: 'browser_delegate',
    description:
      "Hand a task in plain words to an agent that drives the user's own signed-in Chrome, for sites behind single sign-on.",
    input: z.strictObject({
      task: z
        .string()
        .trim()
        .min(1)
        .max(20_000)
        .refine((task) => urlsIn(task).every(isWebUrl), 'Name only whole http:// or https:// URLs'),
    }),
    effects: ({ task }) =>
      [undefined, ...new Set([...urlsIn(task), ...blockedIn(task)])].map((url) => ({
        kind: 'desktop.delegate' as const,
        section: 'browser_delegate',
        program,
        url,
      })),
    secrets: ({ task }) => urlsIn(task).flatMap(secretsInUrl),
    timeout: () => settings.task_timeout_secs,
    async run({ task }, { delegate }) {
      const prompt = [...rules.filter(Boolean), '', 'The task:', task].join('\n');
      return readAnswer(program, await delegate.run({ args: flags, env, input: prompt }));
    },
  });
}
