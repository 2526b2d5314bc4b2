import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Failure } from '../../src/contract/failure.ts';
import { sha256 } from '../../src/journal/chain.ts';
import { decrypt, encrypt } from '../../src/journal/encrypted-value.ts';
import { secretKey } from '../../src/journal/keys.ts';
import { ownedName } from '../process/owner.ts';
import type { Logins } from './engine/driver.ts';

const format = 1;

/** The logins of a `session_name`, encrypted under the home's key. Of several writers, the last wins. */
export function savedLogins(home: string, name: string) {
  const folder = join(home, 'browser-logins');
  const file = join(folder, sha256(name).slice(0, 32));

  return {
    load(): Logins | undefined {
      let sealed: string;
      try {
        sealed = readFileSync(file, 'utf8');
      } catch (error) {
        if (codeOf(error) === 'ENOENT') return undefined;
        throw error;
      }
      const saved = JSON.parse(decrypt(sealed, secretKey(home)) ?? '{}');
      if (saved.format === format) return saved.logins;
      const message = `The saved logins in ${file} are damaged, or from a newer Toolwarden. The user can remove that file.`;
      throw new Failure('browser_unavailable', message);
    },
    save(logins: Logins): void {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const draft = join(folder, ownedName());
      writeFileSync(draft, encrypt(JSON.stringify({ format, logins }), secretKey(home)), { mode: 0o600, flush: true });
      renameSync(draft, file);
    },
  };
}
