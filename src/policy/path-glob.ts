import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Bounds, Verdict } from '../contract/policy.ts';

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
  const anywhere = restricts && !written.includes('/') && written !== '.';
  const glob = anywhere ? `**/${written}` : posix.normalize(written);
  const coversContents = restricts || !picomatch.scan(glob).isGlob;
  const options = { dot: true, nocase: restricts, nonegate: true, flags: restricts ? 'is' : 's' };
  const matches = picomatch(coversContents ? [glob, posix.join(glob, '**')] : glob, options);
  if (posix.isAbsolute(glob)) return (path) => matches(path.normalize('NFC'));
  return (path) => {
    if (!isWithin(workspace, path) && anywhere) return matches(path.normalize('NFC').slice(1));
    const relative = posix.relative(workspace, path).normalize('NFC');
    return relative === '' ? glob === '.' || glob === '**' : matches(relative);
  };
}
