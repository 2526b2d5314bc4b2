import { symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf, messageOf } from '../../../src/contract/failure.ts';
import type { CommandReport } from '../../../src/contract/shell.ts';
import { isWithin } from '../../../src/policy/path-glob.ts';
import type { HostPrograms } from '../host-programs.ts';
import { formatConfig, parseConfig, runsNothing, type Setting } from './git-config.ts';
import { directPath, pointedTo } from './git-files.ts';
import { freezesContents, type Territory } from './marks.ts';
import { isAside, makeListable, moveAside } from './move-aside.ts';
import { entriesOf, statsOf } from './raw-path.ts';
import { isGitConfig, type Sighting } from './survey.ts';

export type Swept = Pick<CommandReport, 'notes' | 'movedAside'>;

/** Makes harmless the protected entries that appeared while a command ran, and keeps the account of it. */
export class Sweep {
  readonly moved: { from: string; to: string }[] = [];
  readonly #notes = new Set<string>();
  readonly #territory: Territory;
  readonly #programs: HostPrograms;

  constructor(territory: Territory, programs: HostPrograms) {
    this.#territory = territory;
    this.#programs = programs;
  }

  /** True if it changed something, which can bring more to light. `before` is what the command found at that path. */
  async judge(now: Sighting, before: Sighting | undefined): Promise<boolean> {
    const movedSoFar = this.moved.length;
    try {
      if (now.unlistable) {
        makeListable(now.path);
        this.#notes.add(`${this.#show(now.path)} was made listable again, so that its contents could be checked.`);
        return true;
      }
      await this.#disarm(now, before);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT')
        this.warn(now.path, `could not be made harmless (${codeOf(error) ?? messageOf(error)})`);
    }
    return this.moved.length > movedSoFar;
  }

  warn(path: string, problem: string): void {
    this.#notes.add(`${this.#show(path)} ${problem}. It may make this machine run code: ask the user to check it.`);
  }

  report(): Swept {
    const movedAside = this.moved.map(({ from, to }) => ({ from: this.#show(from), to: this.#show(to) }));
    const listed = movedAside.slice(0, 20).map(({ from, to }) => `${from} is now ${to}`);
    if (movedAside.length > listed.length) listed.push(`and ${movedAside.length - listed.length} more`);
    const moves =
      'Commands may not create protected files, which can make this machine run code later. ' +
      `These were moved aside: ${listed.join('; ')}. Ask the user to rename any that are wanted.`;
    return { movedAside, notes: [...(movedAside.length > 0 ? [moves] : []), ...this.#notes] };
  }

  async #disarm(now: Sighting, before: Sighting | undefined): Promise<void> {
    const name = basename(now.path).toLowerCase();
    if (before?.type === 'link') return this.#restoreLink(now, before.content);
    if (isGitConfig(now)) return this.#vetConfig(now, before);
    if (now.type === 'folder' && name === 'hooks') return this.#vetHooks(now.path);
    if (now.type === 'file' && (name === '.git' || name === 'commondir') && this.#leadsToGuarded(now.path)) return;
    // A command cannot replace what is mounted over, so this is the user's work. The mount went with the old file.
    if (before) return this.warn(now.path, 'was replaced while the command ran, and was not read-only from then on');
    this.#move(now.path);
  }

  /** A link cannot be mounted over, so it is put back instead. */
  #restoreLink(now: Sighting, target: string | undefined): void {
    const turned = target !== undefined && (now.type !== 'link' || now.content !== target);
    this.#move(now.path, turned ? (vacated) => symlinkSync(target, vacated) : undefined);
  }

  #vetHooks(folder: string): void {
    for (const { name } of entriesOf(folder)) {
      if (!name.endsWith('.sample') && !isAside(name)) this.#move(`${folder}/${name}`);
    }
  }

  async #vetConfig({ path, content }: Sighting, before: Sighting | undefined): Promise<void> {
    const parse = async (text?: string) => (text === undefined ? undefined : parseConfig(text, this.#programs));
    const [settings, earlier = []] = await Promise.all([parse(content), parse(before?.content)]);
    if (!settings) return this.#move(path);

    const isHarmless = (setting: Setting) =>
      runsNothing(setting) ||
      earlier.some(({ key, value }) => key === setting.key && value === setting.value) ||
      (setting.key === 'core.worktree' && this.#isCheckout(directPath(dirname(path), setting.value)));
    const doubted = settings.filter((setting) => !isHarmless(setting));
    if (doubted.length === 0) return;
    this.#move(path, (vacated) => writeFileSync(vacated, formatConfig(settings.filter(isHarmless)), { flag: 'wx' }));
    const keys = [...new Set(doubted.map(({ key }) => key))].slice(0, 20).join(', ');
    this.#notes.add(`${this.#show(path)} was written again without the settings that may run a program: ${keys}.`);
  }

  /** A submodule's config names its work tree. Any other folder could turn a checkout into a write elsewhere. */
  #isCheckout(folder: string | undefined): boolean {
    if (!folder || !this.#isWritable(folder) || freezesContents(this.#territory, folder)) return false;
    return statsOf(`${folder}/.git`)?.isFile() === true;
  }

  /** Worktrees and submodules point to a git folder. That is harmless where its hooks and config are swept too. */
  #leadsToGuarded(pointer: string): boolean {
    const folder = pointedTo(pointer);
    if (!folder || !this.#isWritable(folder) || freezesContents(this.#territory, folder)) return false;
    return this.#territory.freezes(`${folder}/hooks`);
  }

  #isWritable(path: string): boolean {
    return this.#territory.roots.some((root) => isWithin(root, path));
  }

  #move(from: string, replace?: (vacated: string | Buffer) => void): void {
    this.moved.push({ from, to: moveAside(from, replace) });
  }

  #show(path: string): string {
    return this.#territory.fence.show(path).toWellFormed();
  }
}
