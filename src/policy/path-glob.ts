import { posix } from 'node:path';
import type { Bounds, Verdict } from '../contract/policy.ts';
import { compileGlob } from './glob.ts';

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/**
 * Compiles a rule's `path` to a test of absolute paths. Doubt is settled towards caution: a rule that restricts also
 * ignores letter case, covers what a matching folder holds and, if it has no slash, matches at any depth.
 */
export function pathGlob(pattern: string, decision: Verdict, { workspace }: Bounds): (path: string) => boolean {
  const restricts = decision !== 'allow';
  const written = pattern.normalize('NFC').replace(/(?<=.)\/+$/, '');
  const glob =
    restricts && !written.includes('/') && !/^\.\.?$/.test(written) ? `**/${written}` : posix.normalize(written);
  const coversContents = restricts || !/[*?[{]/.test(glob);
  const matches = compileGlob(coversContents ? posix.join(glob, '**') : glob, restricts);
  if (posix.isAbsolute(glob)) return (path) => matches(path.normalize('NFC'));

  const climb = (path: string) => /^(?:\.\.(?:\/|$))*/.exec(`${path}/`)?.[0];
  const anywhere = restricts && glob.startsWith('**');
  return (path) => {
    if (anywhere && !isWithin(workspace, path)) return matches(path.normalize('NFC').slice(1));
    const relative = posix.relative(workspace, path).normalize('NFC');
    // No wildcard stands for `..`, and the workspace itself has no name to match.
    return relative === '' ? glob === '.' || glob === '**' : climb(relative) === climb(glob) && matches(relative);
  };
}
