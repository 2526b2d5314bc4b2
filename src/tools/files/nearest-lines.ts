import { splitLines } from './lines.ts';
import { excerpt } from './wording.ts';

const buckets = 1 << 16;

/** The run of lines that shares most trigrams with `wanted`, numbered, with a line on either side. Takes linear time. */
export function nearestLines(text: string, wanted: string): string | undefined {
  const wantedLines = splitLines(wanted);
  const isWanted = new Uint8Array(buckets);
  for (const line of wantedLines) {
    eachTrigram(line, (trigram) => {
      isWanted[trigram] = 1;
    });
  }

  const lines = splitLines(text);
  const lastSeenIn = new Int32Array(buckets).fill(-1);
  const scores = lines.map((line, index) => {
    let shared = 0;
    eachTrigram(line, (trigram) => {
      if (isWanted[trigram] && lastSeenIn[trigram] !== index) shared++;
      lastSeenIn[trigram] = index;
    });
    // A long line shares trigrams with anything, so length counts against it.
    return shared / Math.sqrt(line.length + 40);
  });

  let best = { score: 0, end: 0 };
  let score = 0;
  for (const [index, entering] of scores.entries()) {
    score += entering - (scores[index - wantedLines.length] ?? 0);
    if (score > best.score + 1e-6) best = { score, end: index + 1 };
  }
  if (best.end === 0) return undefined;
  const first = Math.max(0, best.end - wantedLines.length - 1);
  return excerpt(lines.slice(first, best.end + 1), first + 1);
}

function eachTrigram(line: string, visit: (trigram: number) => void): void {
  const plain = line.trim().toLowerCase();
  for (let index = 2; index < plain.length; index++) {
    visit((plain.charCodeAt(index - 2) * 1681 + plain.charCodeAt(index - 1) * 41 + plain.charCodeAt(index)) % buckets);
  }
}
