import { type Command, isAct, type Report, type Subject } from '../../contract/browser.ts';
import type { BrowserEffect, FileEffect } from '../../contract/effect.ts';
import { secretsNamedIn } from '../../contract/network.ts';
import { defineTool } from '../../contract/tool.ts';
import { secretsInUrl } from '../../contract/web-settings.ts';
import { commandOf } from './command.ts';
import { type Input, input } from './input.ts';

const description = `Use a browser. open {url}, then snapshot {selector, interactive_only, depth} lists the text and refs of the page.
click, hover, get_text, is_visible {selector}. fill, select {selector, value}. type {text}, press {key}: at selector, or the focus. \
upload {selector, path}. find {by, value, find_action, fill_value}. wait {selector, text or ms}. scroll {direction, pixels, selector}. \
screenshot {full_page, selector, path}. dialog {value: accept or dismiss, text}. tabs {value: the tab to go to}.
Actions wait for their element and for the requests that they start. {{secret:NAME}} in a fill enters a configured secret.`;

export const browser = () =>
  defineTool({
    name: 'browser',
    description,
    input: input(),
    effects: (given) => effectsOf(given),
    // Until the field is known, whatever is typed may be a password.
    secrets: (given) => [...secretsInUrl(given.url), ...typedIn(commandOf(given))],
    async survey(given, { browser }) {
      const command = commandOf(given);
      if (!isAct(command)) return undefined;
      const subject = await browser.inspect(command, backendOf(given));
      return { effects: effectsOf(given, subject), secrets: subject.password ? typedIn(command) : [] };
    },
    timeout: ({ action, ms = 0, text = '' }) => (action === 'open' ? 45 : 30) + ms / 1000 + text.length / 50,
    async run(given, { browser, files }) {
      const { path = '' } = given;
      const command = commandOf(given);
      if (command.action === 'upload') command.bytes = await files.read(path);
      const report = await browser.perform(command, backendOf(given));
      if (report.whole) await files.write(path, report.whole, { mode: 'create' });
      return resultOf(command, report.whole ? { ...report, text: `${report.text} Saved as ${path}.` } : report);
    },
  });

const backendOf = ({ backend }: Input) => (backend === 'auto' ? undefined : backend);

function effectsOf(given: Input, subject?: Subject): (BrowserEffect | FileEffect)[] {
  const command = commandOf(given);
  const { action } = command;
  const files: FileEffect[] = given.path
    ? [{ kind: action === 'upload' ? 'files.read' : 'files.write', path: given.path }]
    : [];
  if (!isAct(command))
    return [{ kind: 'browser.read', section: 'browser', action, url: given.url || undefined }, ...files];

  const secrets = command.action === 'fill' ? secretsNamedIn(command.text) : [];
  const { url, page, element } = subject ?? {};
  const act = command.action === 'dialog' ? (command.accept ? 'accept' : 'dismiss') : action;
  return [
    {
      kind: 'browser.act',
      section: 'browser',
      action: act,
      url,
      page,
      element,
      ...(secrets.length > 0 && { secrets }),
    },
    ...files,
  ];
}

function typedIn(command: Command): string[] {
  if (command.action === 'press') return command.text.length === 1 ? [command.text] : [];
  if (command.action !== 'fill' && command.action !== 'type') return [];
  return /^\{\{secret:[^{}]*\}\}$/.test(command.text) ? [] : [command.text];
}

function resultOf({ action }: Command, { url, title, text, news, picture, visible, downloads }: Report) {
  const heading = /^(?:open|back|snapshot|markdown)$/.test(action) ? `Page: ${title}\nURL: ${url}` : '';
  return {
    text: [heading, text, ...news.map((sentence) => `[${sentence}]`)].filter(Boolean).join('\n'),
    media: picture && [{ type: 'image' as const, ...picture }],
    data: { url, title, visible, downloads },
  };
}
