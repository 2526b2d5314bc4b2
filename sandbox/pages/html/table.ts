import { type Element, find, findAll, headings, isElement, type Node, textOf } from './tree.ts';

/** A cell with more characters than this is a column of the page, unless the table has headers. */
const longestCell = 1000;

const isCell = ({ name }: Element) => name === 'td' || name === 'th';

/** The cells of a table of data, row by row. A table that lays out a page gives nothing. */
export function dataRows(table: Element): Element[][] | undefined {
  if (/^(?:presentation|none)$/.test(table.attributes.role ?? '')) return undefined;
  if (find(table, ({ name }) => name === 'table' || name === 'pre')) return undefined;
  const rows = rowsOf(table);
  if (!rows.some((row) => row.length > 1)) return undefined;

  const cells = rows.flat();
  if (cells.some(({ name }) => name === 'th')) return rows;
  return rows.length > 1 && !cells.some(isColumn) ? rows : undefined;
}

function isColumn(cell: Element): boolean {
  if (textOf(cell).length > longestCell || findAll(cell, ({ name }) => name === 'div').length > 2) return true;
  return find(cell, ({ name }) => headings.has(name) || name === 'hr' || name === 'blockquote') !== undefined;
}

/** Cells that share a parent are a row, which also serves a table that leaves out its `<tr>` tags. */
function rowsOf(table: Element): Element[][] {
  const rows: Element[][] = [];
  for (const cell of findAll(table, isCell)) {
    const row = rows.at(-1);
    if (row && row[0]?.parent === cell.parent) row.push(cell);
    else rows.push([cell]);
  }
  return rows;
}

/** The caption, and whatever else a browser would move out in front of the table. */
export function outsideCells({ children }: Element): Node[] {
  return children.flatMap((node) => {
    if (!isElement(node)) return node;
    if (isCell(node)) return [];
    return node.name === 'tr' || find(node, isCell) ? outsideCells(node) : node;
  });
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
