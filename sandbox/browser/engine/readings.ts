import { setTimeout as sleep } from 'node:timers/promises';
import type { Reading, Report } from '../../../src/contract/browser.ts';
import { Failure } from '../../../src/contract/failure.ts';
import { readHtml } from '../../pages/html/read-html.ts';
import { patienceMs } from './driver.ts';
import { retry, show } from './finder.ts';
import { screenshot } from './screenshot.ts';
import type { Turn } from './visit.ts';

export type Findings = Pick<Report, 'text' | 'stayed' | 'visible' | 'picture' | 'whole'>;

export async function read(turn: Turn, command: Reading): Promise<Findings> {
  if (command.action === 'screenshot') return screenshot(turn, command);
  if (command.action === 'open') return open(turn, command.url);
  if (command.action !== 'is_visible') return { text: await textFor(turn, command) };
  const visible = (await turn.finder.all(command.target)).some((found) => found.visible);
  return { text: String(visible), visible };
}

async function textFor(turn: Turn, command: Reading): Promise<string> {
  const { driver, finder, signal } = turn;
  switch (command.action) {
    case 'back':
      await turn.load(async () => {
        if (!(await driver.back())) throw new Failure('no_history', 'There is no page before this one. Open a URL.');
      });
      return '';
    case 'snapshot': {
      const { target, interactiveOnly, depth } = command;
      const part = target && (await finder.one(target, signal));
      const lines = await finder.outline(part?.frame ?? driver.top(), { root: part?.ref, interactiveOnly, depth });
      return lines.join('\n') || '[Nothing is shown.]';
    }
    case 'markdown':
      return readHtml(await driver.top().call('html'), { url: await driver.url() }).markdown;
    case 'get_text': {
      const [first] = await finder.all(command.target);
      return (first ?? (await finder.one(command.target, signal))).frame.call('text', command.target);
    }
    case 'get_title':
      return driver.top().call('title');
    case 'get_url':
      return driver.url();
    case 'console':
      return (await driver.console()).join('\n') || 'Nothing new is on the console.';
    case 'wait':
      return wait(turn, command);
    case 'scroll':
      return scroll(turn, command);
    case 'tabs':
      return tabs(turn, command.tab);
    default:
      return '';
  }
}

async function open(turn: Turn, url: string): Promise<Findings> {
  let findings: Findings = { text: '' };
  await turn.load(async () => {
    const { status = 200, stayed } = await turn.driver.open(url, turn.signal);
    const text = status >= 400 ? `The server answered HTTP ${status}.` : '';
    findings = stayed ? { text: 'The URL gave no page, so the tab is where it was.', stayed } : { text };
  });
  return findings;
}

async function wait({ finder, signal }: Turn, { target, ms }: Reading & { action: 'wait' }): Promise<string> {
  if (!target) return sleep(ms, `Waited ${ms} ms.`, { signal });
  const seen = async () => (await finder.all(target)).find(({ visible }) => visible);
  const found = await retry(Date.now() + (ms ?? 2 * patienceMs), signal, seen);
  if (found) return `@e${found.ref} ${found.element} is there.`;
  throw new Failure('wait_failed', `${show(target)} did not appear. Take a snapshot, or give a longer ms.`);
}

async function scroll(turn: Turn, { target, by = { x: 0, y: 0 }, pixels }: Reading & { action: 'scroll' }) {
  const found = target && (await turn.finder.one(target, turn.signal));
  const frame = found?.frame ?? turn.driver.top();
  let text = 'Scrolled.';
  await turn.settle(frame, async () => {
    const { at, most } = await frame.call('scroll', found?.ref, by, pixels);
    const axis = by.x === 0 ? 'y' : 'x';
    text = `Scrolled to ${at[axis]} of ${most[axis]} pixels.`;
    // A page learns of a scroll when it is next drawn.
    await frame.call('pause', true);
  });
  return text;
}

async function tabs({ driver }: Turn, tab: number | undefined): Promise<string> {
  const { length } = await driver.tabs();
  if (tab !== undefined && !(tab >= 1 && tab <= length))
    throw new Failure('invalid_input', `Give a tab from 1 to ${length}.`);
  if (tab !== undefined) await driver.goToTab(tab - 1);
  const lines = (await driver.tabs()).map(
    ({ url, title, current }, index) => `${index + 1}. ${JSON.stringify(title)} ${url}${current ? ' (current)' : ''}`,
  );
  return lines.join('\n');
}
