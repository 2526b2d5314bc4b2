/** Finds the line, from 1, of each offset in turn. The offsets must not go down. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let end = text.indexOf('\n');
  return (offset) => {
    for (; end !== -1 && end < offset; end = text.indexOf('\n', end + 1)) line++;
    return line;
  };
}

/** Without their line ends. A final line end starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The line end in use at an offset: that of its line or, on an unfinished last line, that of the one before. */
export function lineEndAt(text: string, offset: number): string {
  const ahead = text.indexOf('\n', offset);
  return text[(ahead === -1 ? text.lastIndexOf('\n') : ahead) - 1] === '\r' ? '\r\n' : '\n';
}

/** Gives text that was typed with `\n` the line ends of the span that it replaces, one for one as far as they go. */
export function withLineEnds(typed: string, text: string, start: number, end: number): string {
  if (!typed.includes('\n')) return typed;
  const replaced = text.slice(start, end).match(/\r?\n/g) ?? [];
  const usual = replaced.at(-1) ?? lineEndAt(text, end);
  let index = 0;
  return typed.replace(/\r?\n/g, (lineEnd) => {
    const own = replaced[index++] ?? usual;
    return lineEnd === '\n' ? own : lineEnd;
  });
}
