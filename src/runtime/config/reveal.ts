import { decrypt, isEncrypted } from '../../journal/encrypted-value.ts';
import { secretKey } from '../../journal/keys.ts';
import { isTable, type KeyPath, nameOf, type Problem } from './problem.ts';

export interface Revealed {
  settings: unknown;
  secrets: string[];
  problems: Problem[];
}

/** Copies the settings with each `enc2:` value in clear, and reports the strings that cannot be read. */
export function reveal(settings: unknown, home: string): Revealed {
  const secrets: string[] = [];
  const problems: Problem[] = [];

  function visit(value: unknown, path: KeyPath): unknown {
    if (typeof value === 'string') return revealString(value, path);
    if (Array.isArray(value)) return value.map((item, index) => visit(item, [...path, index]));
    if (!isTable(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, [...path, key])]));
  }

  function revealString(value: string, path: KeyPath): string {
    const report = (fault: string) => problems.push({ path, message: `${nameOf(path)} ${fault}` });
    // Stray bytes in a comment do no harm. In a value they would make, say, a deny rule that never matches.
    if (value.includes('\uFFFD')) report('holds bytes that are not UTF-8. Save the file as UTF-8.');
    if (!isEncrypted(value)) return value;

    const clear = decrypt(value, secretKey(home));
    if (clear !== undefined) secrets.push(clear);
    else {
      report(
        `cannot be decrypted: it is damaged, or was not made with ${home}/.secret_key. ` +
          'Make it again with "toolwarden secret".',
      );
    }
    return clear ?? value;
  }

  return { settings: visit(settings, []), secrets, problems };
}
