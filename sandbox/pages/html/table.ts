import { type Element, find, findAll, headings, textOf } from './tree.ts';

/** A cell with more characters than this is a column of the page, unless the table has headers. */
const longestCell = 1000;

const cellsOf = (row: Element) => findAll(row, ({ name }) => name === 'td' || name === 'th');

/** The cells of a table of data, row by row. A table that lays out a page gives nothing. */
export function dataRows(table: Element): Element[][] | undefined {
  if (/^(?:presentation|none)$/.test(table.attributes.role ?? '')) return undefined;
  if (find(table, ({ name }) => name === 'table' || name === 'pre')) return undefined;
  const rows = findAll(table, ({ name }) => name === 'tr').map(cellsOf);
  if (!rows.some((row) => row.length > 1)) return undefined;

  const cells = rows.flat();
  if (cells.some(({ name }) => name === 'th')) return rows;
  const isColumn = (cell: Element) => textOf(cell).length > longestCell || find(cell, ({ name }) => headings.has(name));
  return rows.length > 1 && !cells.some(isColumn) ? rows : undefined;
}

export function tableOf(rows: readonly Element[][], render: (cell: Element) => string): string {
  const [head, ...body] = gridOf(rows, render).filter((row) => row.some(Boolean));
  if (!head) return '';
  // Only the first row has to be as wide as the table.
  const width = body.reduce((widest, row) => Math.max(widest, row.length), head.length);
  const across = (cell: (column: number) => string) => Array.from({ length: width }, (_, column) => cell(column));
  const lines = [across((column) => head[column] ?? ''), across(() => '-'), ...body];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Spans leave empty cells, so that values stay under their headers. Their number is bounded by the table's size. */
function gridOf(rows: readonly Element[][], render: (cell: Element) => string): string[][] {
  let spare = 100 + 4 * rows.flat().length;
  const coveredUntil: number[] = [];
  return rows.map((cells, row) => {
    const line: string[] = [];
    for (const cell of cells) {
      while ((coveredUntil[line.length] ?? 0) > row && spare-- > 0) line.push('');
      const until = row + (Number(cell.attributes.rowspan) || 1);
      const end = line.length + Math.min(Number(cell.attributes.colspan) || 1, 30);
      coveredUntil[line.push(render(cell).replaceAll('|', '\\|')) - 1] = until;
      while (line.length < end && spare-- > 0) coveredUntil[line.push('') - 1] = until;
    }
    return line;
  });
}
