import stringWidth from 'string-width';
import { visible } from '../../contract/visible.ts';
import type { Colour, Paint } from './style.ts';

export interface Column<Row> {
  heading?: string;
  text(row: Row): string;
  colour?(row: Row): Colour | undefined;
  alignRight?: boolean;
}

const gap = '  ';
const narrowest = 20;

/** Aligned lines, one for each row. Given a `width`, the last column is cut to fit it. */
export function table<Row>(rows: readonly Row[], columns: Column<Row>[], paint: Paint, width = Infinity): string[] {
  const grid = rows.map((row) => columns.map(({ text, colour }) => ({ text: flat(text(row)), colour: colour?.(row) })));
  if (columns.some(({ heading }) => heading)) {
    grid.unshift(columns.map(({ heading = '' }) => ({ text: heading, colour: 'dim' })));
  }

  const widths = columns
    .slice(0, -1)
    .map((_, index) => grid.reduce((widest, cells) => Math.max(widest, stringWidth(cells[index]?.text ?? '')), 0));
  const rest = widths.reduce((left, taken) => left - taken - gap.length, width);

  return grid.map((cells) =>
    cells
      .map(({ text, colour }, index) => {
        const columnWidth = widths[index];
        if (columnWidth === undefined) return paint(colour, cut(text, Math.max(rest, narrowest)));
        const padding = ' '.repeat(columnWidth - stringWidth(text));
        return columns[index]?.alignRight ? padding + paint(colour, text) : paint(colour, text) + padding;
      })
      .join(gap)
      .trimEnd(),
  );
}

/** A line break in a cell could pass for another row. */
function flat(text: string): string {
  return visible(text).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const kept = [...text].slice(0, width - 1);
  while (stringWidth(kept.join('')) >= width) kept.pop();
  return `${kept.join('')}…`;
}
