import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const prefix = 'enc2:';
const algorithm = 'chacha20-poly1305';
const nonceLength = 12;
const authTagLength = 16;

export function isEncrypted(value: string): boolean {
  return value.startsWith(prefix);
}

export function encrypt(clear: string, key: Buffer): string {
  const nonce = randomBytes(nonceLength);
  const cipher = createCipheriv(algorithm, key, nonce, { authTagLength });
  const sealed = Buffer.concat([nonce, cipher.update(clear, 'utf8'), cipher.final(), cipher.getAuthTag()]);
  return prefix + sealed.toString('hex');
}

/** Gives nothing for a value that is damaged, or was made under another key. */
export function decrypt(value: string, key: Buffer): string | undefined {
  const digits = value.slice(prefix.length);
  const sealed = Buffer.from(digits, 'hex');
  if (sealed.length * 2 !== digits.length || sealed.length < nonceLength + authTagLength) return undefined;

  const decipher = createDecipheriv(algorithm, key, sealed.subarray(0, nonceLength), { authTagLength });
  decipher.setAuthTag(sealed.subarray(-authTagLength));
  try {
    return Buffer.concat([decipher.update(sealed.subarray(nonceLength, -authTagLength)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
