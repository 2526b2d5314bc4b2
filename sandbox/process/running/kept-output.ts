import { StringDecoder } from 'node:string_decoder';

/** The bytes kept from the start of a stream, and again from its end. */
export const keptBytes = 256 * 1024;

/** One stream's unread output, in bounded memory. */
export class KeptOutput {
  readonly #limit: number;
  readonly #decoder = new StringDecoder('utf8');
  #chunks: Buffer[] = [];
  #size = 0;
  #dropped = 0;

  constructor(limit = keptBytes) {
    this.#limit = limit;
  }

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size > 8 * this.#limit) this.#dropMiddle();
  }

  /** Unless this is the `last` of it, a character that has arrived in part waits for the next call. */
  take(last: boolean): string {
    this.#dropMiddle();
    const bytes = Buffer.concat(this.#chunks);
    const text = this.#dropped > 0 ? this.#withGap(bytes) : this.#decoder.write(bytes);
    this.#chunks = [];
    this.#size = 0;
    this.#dropped = 0;
    return last ? text + this.#decoder.end() : text;
  }

  #dropMiddle(): void {
    if (this.#size <= 2 * this.#limit) return;
    const bytes = Buffer.concat(this.#chunks);
    this.#chunks = [bytes.subarray(0, this.#limit), bytes.subarray(-this.#limit)];
    this.#dropped += this.#size - 2 * this.#limit;
    this.#size = 2 * this.#limit;
  }

  #withGap(bytes: Buffer): string {
    const head = this.#decoder.write(bytes.subarray(0, this.#limit));
    // The gap takes with it the two characters that it cuts through.
    this.#decoder.end();
    let start = this.#limit;
    while (start < this.#limit + 3 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start += 1;
    const gap = `[… ${this.#dropped} bytes were not kept. Send the output to a file to see all of it …]`;
    return `${head}\n${gap}\n${this.#decoder.write(bytes.subarray(start))}`;
  }
}
