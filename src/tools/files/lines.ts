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

/**
 * Gives text that was typed with `\n` the line ends of the span that it replaces, one for one as far as they go, or
 * else that of the span's line. The spans must come in order, which keeps many edits of one long line linear.
 */
export function lineEndMatcher(text: string): (typed: string, start: number, end: number) => string {
  // An unfinished last line goes by the one before it.
  const lastNewline = text.lastIndexOf('\n');
  let newline = -1;
  return (typed, start, end) => {
    if (!typed.includes('\n')) return typed;
    if (newline < end) newline = end > lastNewline ? lastNewline : text.indexOf('\n', end);
    const replaced = text.slice(start, end).match(/\r?\n/g) ?? [];
    const usual = replaced.at(-1) ?? (text[newline - 1] === '\r' ? '\r\n' : '\n');
    let index = 0;
    return typed.replace(/\r?\n/g, (lineEnd) => {
      const own = replaced[index++] ?? usual;
      return lineEnd === '\n' ? own : lineEnd;
    });
  };
}
