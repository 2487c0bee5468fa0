// A table of data as an Excel workbook. Text is written as text, so nothing in it can be a formula.
import { EnvironmentError } from '../core/errors.js';
import { formatCount } from '../core/text.js';
import type { DataLine } from './data-files.js';
import { type Cell, PART_LENGTH, recordsOf } from './records.js';

const MOST_COLUMNS = 16_384;
const [NARROWEST, WIDEST] = [10, 60];

/** Excel shows a longer number as 1.2E+11. */
const PLAIN_NUMBER = /^(?!-0(?:\.0+)?$)-?(?:0|[1-9]\d{0,10})(?:\.\d{1,4})?$/;
/** A thousand and more, in much of the world. */
const MAYBE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;
const FIGURES = /^[+-]?\d[\d.,' ]*$/;

/**
 * A table's cells and a rows file's values are text. A column of them becomes numbers only if Excel will show
 * each as it was written, so `007` and a version `1.10` beside `1.9` stay text.
 */
class Column {
  width = NARROWEST;
  private hasOtherFigures = false;
  private hasTrailingZero = false;
  private readonly decimals = new Set<number>();

  note(cell: Cell): void {
    const text = String(cell);
    this.width = Math.min(WIDEST, Math.max(this.width, text.length + 2));
    const plain = PLAIN_NUMBER.test(text) && !MAYBE_THOUSANDS.test(text);
    if (plain || typeof cell === 'number') {
      this.decimals.add(text.split('.')[1]?.length ?? 0);
      this.hasTrailingZero ||= /\.\d*0$/.test(text);
    } else this.hasOtherFigures ||= FIGURES.test(text);
  }

  private get isOfNumbers(): boolean {
    return !this.hasOtherFigures && (!this.hasTrailingZero || this.decimals.size === 1);
  }

  get numFmt(): string | undefined {
    const [decimals = 0] = this.decimals;
    return this.isOfNumbers && this.hasTrailingZero ? `0.${'0'.repeat(decimals)}` : undefined;
  }

  cellFor(cell: Cell = ''): Cell | null {
    if (typeof cell === 'number') return cell;
    if (this.isOfNumbers && PLAIN_NUMBER.test(cell)) return Number(cell);
    return cell === '' ? null : escaped(cell);
  }
}

/** Excel reads `_x0041_` as `A`, and XML cannot hold the last two characters. The library escapes the rest. */
const escaped = (text: string) =>
  text.replace(
    /_(?=x[\dA-Fa-f]{4}_)|[\ufffe\uffff]/g,
    (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

/** Reads the lines twice: first for the columns. Rows past Excel's limit go on in further sheets. */
export async function* xlsxParts(lines: () => Iterable<DataLine>): AsyncGenerator<Uint8Array> {
  const columns = new Map<string, Column>();
  for (const line of lines()) {
    for (const record of recordsOf(line)) {
      for (const [name, cell] of record) {
        if (!columns.has(name)) columns.set(name, new Column());
        columns.get(name)?.note(cell);
      }
    }
  }
  if (columns.size > MOST_COLUMNS) {
    throw new EnvironmentError(
      `The data has ${formatCount(columns.size)} columns, and Excel takes ${formatCount(MOST_COLUMNS)}. Write the output as .csv or .json.`,
    );
  }
  const all = [...columns];
  function* rows() {
    for (const line of lines())
      for (const record of recordsOf(line))
        yield all.map(([name, column]) => column.cellFor(record.get(name)));
  }
  const { writeXlsxStream } = await import('hucre/xlsx');
  yield* writeXlsxStream(rows(), {
    name: 'Data',
    freezePane: { rows: 1 },
    columns: all.map(([name, { width, numFmt }]) => ({
      header: escaped(name.slice(0, PART_LENGTH)),
      width: Math.min(WIDEST, Math.max(width, name.length + 2)),
      numFmt,
    })),
  });
}
