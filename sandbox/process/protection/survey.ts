import { readlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWithin } from '../../../src/policy/path-glob.ts';
import { gitRunFiles, hostRunFiles } from '../../../src/policy/protected-paths.ts';
import { pointedTo, smallText } from './git-files.ts';
import { freezesContents, type Mark, type Territory } from './marks.ts';
import { onDisk, realOf, statsOf } from './raw-path.ts';

/** A barred entry, with enough about it to tell later whether it is still the same one. */
export interface Sighting extends Mark {
  identity: string;
  /** Where a link points, as written, or the text of a git config. */
  content?: string;
}

/** What is protected in the writable roots at one moment. `frozen` and `hidden` are real paths. */
export interface Survey {
  frozen: string[];
  hidden: string[];
  sockets: string[];
  /** By path. The contents of a folder that cannot be listed go by its path and a slash. */
  barred: Map<string, Sighting>;
}

export const isGitConfig = ({ path, type }: Mark) => type === 'file' && /\/config(\.worktree)?$/i.test(path);

export function surveyOf(marks: readonly Mark[], territory: Territory): Survey {
  const { roots, fence } = territory;
  const survey: Survey = {
    frozen: roots.filter((root) => freezesContents(territory, root)),
    hidden: roots.filter((root) => fence.hides(root)),
    sockets: [],
    barred: new Map(),
  };
  const isWritable = (path: string) => roots.some((root) => root !== path && isWithin(root, path));

  for (const mark of marks) {
    const stats = statsOf(mark.path);
    const reached = reachedThrough(mark, territory);
    const places = [...(stats && mark.type !== 'link' ? [mark.path] : []), ...reached.filter(isWritable)];
    if (mark.hidden) survey.hidden.push(...places);
    else if (mark.frozen) survey.frozen.push(...places);
    else survey.sockets.push(mark.path);

    if (mark.unlistable) survey.barred.set(`${mark.path}/`, { ...mark, identity: 'unlistable' });
    if (!stats || !mark.barred || (mark.gateway && reached.length === 0)) continue;
    const content = contentOf(mark);
    const identity = [mark.type === 'link' ? content : stats.ino, ...reached].join('\0');
    survey.barred.set(mark.path, { ...mark, identity, content });
  }
  return survey;
}

/** The real files that the host would use by way of a protected link or a `.git` file. */
function reachedThrough({ path, type, hidden, gateway }: Mark, { freezes }: Territory): string[] {
  const name = basename(path);
  const under = (folder: string, names: readonly string[]) =>
    names.flatMap((rest) => realOf(`${folder}/${rest}`) ?? []);
  if (name.toLowerCase() === '.git' && !hidden) {
    const folder = type === 'link' ? path : pointedTo(path);
    return folder && (type === 'link' || !freezes(`${folder}/config`)) ? under(folder, gitRunFiles) : [];
  }
  if (type !== 'link') return [];
  // A link in place of a submodule's folder leads to more than protected files, and git must write to the rest.
  if (!freezes(path) && freezes(`${path}/-/config`)) return under(path, gitRunFiles);
  if (!gateway) return under(dirname(path), [name]);
  const beyond = hostRunFiles.filter((entry) => dirname(entry).toLowerCase() === name.toLowerCase());
  return under(
    path,
    beyond.map((entry) => basename(entry)),
  );
}

function contentOf(mark: Mark): string | undefined {
  if (isGitConfig(mark)) return smallText(mark.path);
  try {
    return mark.type === 'link' ? readlinkSync(onDisk(mark.path)) : undefined;
  } catch {
    return undefined;
  }
}
