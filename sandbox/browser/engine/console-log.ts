const mostMessages = 200;

/** The latest of what a session's pages have logged. */
export class ConsoleLog {
  readonly #lines: string[] = [];

  keep(line: string): void {
    if (this.#lines.push(line.slice(0, 1000)) > mostMessages) this.#lines.shift();
  }

  take = () => this.#lines.splice(0);
}
