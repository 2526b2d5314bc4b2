import { type Command, isAct, type Report } from '../../src/contract/browser.ts';
import type { CallScope } from '../../src/contract/capabilities.ts';
import type { BrowserEffect } from '../../src/contract/effect.ts';
import { Failure, messageOf } from '../../src/contract/failure.ts';
import { isWebUrl, showTarget, targetOf } from '../../src/contract/hosts.ts';
import { withSecrets } from '../network/secrets.ts';
import { type Download, largestDownload } from './engine/driver.ts';
import { describeTroubles, failureOf, type Trouble } from './gate.ts';
import type { BrowserOptions } from './open-browsers.ts';
import type { RemoteVisit } from './remote-visit.ts';
import { saveDownload } from './save-download.ts';

/** Carries a command to the worker, and adds to its report what only the main thread knows. */
export class Reporter {
  readonly #options: BrowserOptions;
  /** Downloads that came during a read, which may write nothing. */
  #unsaved: Required<Download>[] = [];

  constructor(options: BrowserOptions) {
    this.#options = options;
  }

  async perform(visit: RemoteVisit, scope: CallScope, given: Command): Promise<Report> {
    const effect = isAct(given) ? declaredAct(scope) : undefined;
    const expected = effect && { page: effect.page ?? '', url: effect.url ?? '', element: effect.element ?? '' };
    const command = given.action === 'fill' && effect ? { ...given, text: this.#filled(given.text, effect) } : given;
    const gate = await visit.gate;
    if (command.action === 'open') gate.takeTroubles();

    const performing = visit.ask(scope.signal, (engine, name) => engine.perform(name, command, expected));
    const performed = await performing.catch(() => undefined);
    const troubles = gate.takeTroubles();
    const cause =
      command.action === 'open' && !scope.signal.aborted && whyNotOpened(command.url, performed?.report, troubles);
    if (cause) throw failureOf(cause);
    const { report, downloads } = await performing;
    report.news.push(...describeTroubles(troubles));
    await this.#save(downloads, report, scope);
    return report;
  }

  #filled(text: string, effect: BrowserEffect): string {
    return withSecrets({ headers: {}, body: text }, effect, this.#options.secrets).body ?? '';
  }

  async #save(downloads: Download[], report: Report, scope: CallScope): Promise<void> {
    const { files, fence } = this.#options;
    const lost = downloads.filter(({ file }) => !file).map(({ name }) => JSON.stringify(name));
    if (lost.length > 0)
      report.news.push(`The download of ${lost.join(', ')} failed, or is over ${largestDownload / 2 ** 20} MiB.`);
    const fresh = downloads.filter((download): download is Required<Download> => download.file !== undefined);
    for (const download of [...this.#unsaved.splice(0), ...fresh]) {
      try {
        const path = await saveDownload(download, { files, scope, workspace: fence.bounds.workspace });
        report.downloads = [...(report.downloads ?? []), path];
        report.news.push(`Downloaded ${path}.`);
      } catch (error) {
        const mayPassLater = !scope.effects.some(({ kind }) => kind === 'browser.act');
        if (mayPassLater && this.#unsaved.length < 20) this.#unsaved.push(download);
        const later = mayPassLater ? ' It is kept for the next act on a page.' : '';
        if (fresh.includes(download) || !mayPassLater)
          report.news.push(`The download ${JSON.stringify(download.name)} is not saved: ${messageOf(error)}${later}`);
      }
    }
  }
}

function declaredAct({ effects }: CallScope): BrowserEffect {
  const effect = effects.find(({ kind }) => kind === 'browser.act');
  if (effect?.kind === 'browser.act') return effect;
  throw new Failure(
    'undeclared_effect',
    'The tool did not declare that it would act on a page. Add that to its effects.',
  );
}

/** The browser knows only that the page did not come, or shows the proxy's excuse as if it were the page. */
function whyNotOpened(url: string, report: Report | undefined, troubles: Map<string, Trouble>): Trouble | undefined {
  if (report?.stayed) return [...troubles.values()].find(({ isNavigation }) => isNavigation);
  if (report && !/HTTP (?:403|502)/.test(report.text)) return undefined;
  return troubles.get(showTarget(targetOf(new URL(report && isWebUrl(report.url) ? report.url : url))));
}
