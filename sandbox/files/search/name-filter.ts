import { posix } from 'node:path';
import picomatch from 'picomatch';
import { Failure, messageOf } from '../../../src/contract/failure.ts';
import { plainSpelling } from '../../../src/tools/files/spelling.ts';

export interface NameFilter {
  /** Takes a path from the folder that is searched. */
  matches(path: string): boolean;
  /** Flags with which ripgrep passes over files that cannot match. */
  flags: string[];
}

/** The glob is ours to match: given to ripgrep as `--glob`, it would override `.gitignore`. */
export function nameFilter(asked: string | undefined, folder: string): NameFilter {
  if (!asked) return { matches: () => true, flags: [] };
  const written = asked.startsWith(`${folder}/`) ? `.${asked.slice(folder.length)}` : asked;
  if (/^(?:\/|~\/|\.\.\/)/.test(written)) {
    throw new Failure('invalid_pattern', `filePattern starts from path, so "${asked}" cannot match. Set path instead.`);
  }
  const glob = plainSpelling(written).replace(/\/$/, '/**');
  const test = compile(glob);
  const subject = glob.includes('/') ? (path: string) => path : (path: string) => posix.basename(path);
  const plain = (path: string) => (/[^ -~]/.test(path) ? plainSpelling(path) : path);

  // Both dialects read an ending such as `.ts` or `.{ts,js}` alike, and a file type does not override `.gitignore`.
  const ending = /^[^!\\]*?(\.(?:\w+|\{\w+(?:,\w+)+\}))$/.exec(glob)?.[1];
  return {
    matches: (path) => test(plain(subject(path))),
    flags: ending ? [`--type-add=wanted:*${ending}`, '--type=wanted'] : [],
  };
}

function compile(glob: string): (path: string) => boolean {
  // Outside an extended glob, parentheses and bars are part of a name, as in `app/(shop)/page.tsx`.
  const literal = /[@?!+*]\(/.test(glob) ? glob : glob.replace(/(?<!\\)[()|]/g, '[$&]');
  try {
    const regex = picomatch.makeRe(literal, { dot: true, strictBrackets: true, flags: 's', debug: true });
    return (path) => regex.test(path);
  } catch (error) {
    throw new Failure('invalid_pattern', `filePattern is not a valid glob: ${messageOf(error).slice(0, 300)}`);
  }
}
