import { isUtf8 } from 'node:buffer';
import { Failure } from '../../src/contract/failure.ts';

export interface Codec {
  readonly name: string;
  /** Its length is also that of one code unit. */
  readonly newline: Buffer;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

export interface TextFormat {
  codec: Codec;
  /** Where the text starts, after any byte-order mark. */
  start: number;
}

/** How much of a file's start tells its format. */
export const headLength = 8192;

export const utf8: Codec = {
  name: 'utf-8',
  newline: Buffer.from('\n'),
  decode: (bytes) => bytes.toString('utf8'),
  encode: (text) => Buffer.from(text, 'utf8'),
};

/** Stands in for an encoding that nobody has named. Only ASCII is known; every other byte is one U+FFFD. */
export const unnamed: Codec = {
  name: 'ascii',
  newline: utf8.newline,
  decode: (bytes) => bytes.toString('latin1').replace(/[\x80-\xff]/g, '\ufffd'),
  encode: (text) => Buffer.from(text, 'latin1'),
};

/** UTF-32LE's begins with UTF-16LE's, so it comes first. */
const byteOrderMarks = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;

function markOf(head: Buffer) {
  const opening = head.toString('hex', 0, 4);
  return byteOrderMarks.find(([mark]) => opening.startsWith(mark));
}

export async function formatOf(head: Buffer, encoding?: string): Promise<TextFormat> {
  const [mark = '', name = encoding] = markOf(head) ?? [];
  return { codec: await codecNamed(name), start: mark.length / 2 };
}

/** A NUL byte settles it. So do control bytes among others that are not UTF-8, as in a PDF. */
export function isBinary(bytes: Buffer): boolean {
  const head = bytes.subarray(0, headLength);
  if (markOf(head)) return false;
  if (head.includes(0)) return true;
  // The head may end inside a character, which is no sign of anything.
  const whole = head.length < headLength ? head : head.subarray(0, head.findLastIndex((byte) => byte < 0x80) + 1);
  return !isUtf8(whole) && whole.some((byte) => byte < 0x08 || (byte > 0x0f && byte < 0x1a));
}

export async function codecNamed(asked?: string): Promise<Codec> {
  if (!asked || /^utf[-_]?8$/i.test(asked)) return utf8;
  const { default: iconv } = await import('iconv-lite');
  // The library would guess the byte order anew for each piece of a file.
  const name = /^utf[-_]?(16|32)$/i.test(asked) ? `${asked}le` : asked;
  if (iconv.encodingExists(name)) {
    const decode = (bytes: Buffer) => iconv.decode(bytes, name, { stripBOM: false });
    const encode = (text: string) => Buffer.from(iconv.encode(text, name, { addBOM: false }));
    // It knows base64 and hex too, which have no lines.
    if (decode(encode('\n')) === '\n') return { name: name.toLowerCase(), newline: encode('\n'), decode, encode };
  }
  const advice = 'Use a name such as utf-8, utf-16le, windows-1252, cp949 or shift_jis.';
  throw new Failure('unknown_encoding', `"${asked}" is not a text encoding. ${advice}`);
}

/** Refuses text that would be stored as something else. */
export function encodeExactly(codec: Codec, text: string): Buffer {
  if (!text.isWellFormed()) {
    throw new Failure('unencodable', 'The text holds half of a Unicode character (a lone surrogate). Send it whole.');
  }
  if (codec === unnamed && /\P{ASCII}/u.test(text)) throw encodingNeeded('the new text is not plain ASCII');
  const bytes = codec.encode(text);
  if (codec === utf8 || codec.decode(bytes) === text) return bytes;
  const lost = [...new Set(text)].find((character) => codec.decode(codec.encode(character)) !== character);
  throw new Failure('unencodable', `${codec.name} cannot hold "${lost ?? 'this text'}". Write it another way.`);
}

export const encodingAdvice = 'Give its encoding, such as windows-1252, cp949 or shift_jis.';

export function encodingNeeded(reason: string): Failure {
  return new Failure('encoding_needed', `The file is not UTF-8, and ${reason}. ${encodingAdvice}`);
}
