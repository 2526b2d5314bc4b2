/** Text as a keyboard types it, whichever way an editor or a file system stored its accents, spaces and quotes. */
export function plainSpelling(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"');
}

/** A stretch that `plainSpelling` may change: a letter with its marks or Hangul jamo, or a special space or quote. */
export const respellable = /[^\r\n](?:\p{M}|[\u1160-\u11ff]){1,30}|[\u00a0\u2000-\u201f\u202f\u3000]/gu;
