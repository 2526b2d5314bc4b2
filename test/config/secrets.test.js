import { createCipheriv } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { decrypt, encrypt } from '../../src/journal/encrypted-value.ts';
import { secretKey } from '../../src/journal/keys.ts';
import { loadConfig } from '../../src/runtime/config/load-config.ts';
import { scratch, writeFiles } from '../support/folders.js';

const key = Buffer.alloc(32, 7);

function faultIn(content, home = scratch()) {
  writeFiles(home, { 'config.toml': content });
  try {
    return loadConfig(undefined, home) && 'no fault';
  } catch (error) {
    return error.message.replaceAll(join(home, '/'), '');
  }
}

test('a value that another program encrypted in the documented format is read, and known as a secret', () => {
  const home = scratch();
  writeFiles(home, { '.secret_key': `${key.toString('hex')}\n` });
  const nonce = Buffer.alloc(12, 1);
  const cipher = createCipheriv('chacha20-poly1305', key, nonce, { authTagLength: 16 });
  const sealed = Buffer.concat([nonce, cipher.update('/srv/비밀'), cipher.final(), cipher.getAuthTag()]);

  const { config, secrets } = loadConfig({ workspace: { extra_roots: [`enc2:${sealed.toString('hex')}`] } }, home);
  expect(config.workspace.extra_roots).toEqual(['/srv/비밀']);
  expect(secrets).toEqual(['/srv/비밀']);
});

test('any text survives encryption, and no changed digit goes unnoticed', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), fc.nat(), (clear, place) => {
    const value = encrypt(clear, key);
    expect(decrypt(value, key)).toBe(clear);
    expect(encrypt(clear, key)).not.toBe(value);

    const at = 5 + (place % (value.length - 5));
    for (const other of [value[at] === '0' ? '1' : '0', 'z', '']) {
      expect(decrypt(value.slice(0, at) + other + value.slice(at + 1), key)).toBeUndefined();
    }
  });
  fc.assert(property);
});

test('a secret may be a bare value, a table with a value, or a variable', () => {
  vi.stubEnv('SHOP_TOKEN', 'from-env');
  onTestFinished(() => vi.unstubAllEnvs());
  const home = scratch();
  const secrets = {
    A: 'in-clear',
    B: { value: encrypt('sealed', secretKey(home)), hosts: ['example.com'] },
    C: { env: 'SHOP_TOKEN' },
    D: { env: 'SHOP_UNSET' },
  };
  expect(loadConfig({ secrets }, home).secrets.sort()).toEqual(['from-env', 'in-clear', 'sealed']);
  expect(faultIn('[secrets.A]\nhosts = []')).toMatch(/:1: secrets\.A .*either a value or an env/);
});

test("a value made under another home's key stops the start", () => {
  const fault = faultIn(`[secrets]\nA = "${encrypt('x', key)}"`);
  expect(fault).toMatch(/^config\.toml:2: secrets\.A cannot be decrypted.*toolwarden secret/);
});

test.each([
  '[secrets]\nA = "hunter2"\nB = oops',
  '[secrets]\nA = "hunter2',
  '[secrets]\nA = hunter2',
  '[secrets]\nA = ["hunter2"]',
  '[secrets.A]\nvalu = "hunter2"',
  '[autonomy]\nlevel = "SEALED"',
  '[shell]\nenabled = "SEALED"',
])('the message about %j does not show the secret', (content) => {
  const home = scratch();
  const fault = faultIn(content.replace('SEALED', encrypt('hunter2', secretKey(home))), home);
  expect(fault).toMatch(/^config\.toml:\d: /);
  expect(fault).not.toContain('hunter2');
});
