// How tables are read, whether they are a spec's rows or a download.
import type { Options } from 'csv-parse';

export const DELIMITERS = [',', ';', '\t', '|'];

export const CSV_OPTIONS = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
} satisfies Options;

/** Excel shows no more, and what lies beyond them is noise: 0.1 + 0.2. */
const EXCEL_DIGITS = 15;

/** A workbook's cell, as it would be in a CSV file. */
export function cellText(cell: unknown): string {
  if (typeof cell === 'number' && !Number.isInteger(cell))
    return String(Number(cell.toPrecision(EXCEL_DIGITS)));
  if (!(cell instanceof Date)) return String(cell ?? '');
  const [date = '', time = ''] = new Date(Math.round(cell.getTime() / 1000) * 1000)
    .toISOString()
    .split(/[T.]/);
  // A time by itself is stored as a time on Excel's day zero.
  if (date < '1900') return time.replace(/:00$/, '');
  return time === '00:00:00' ? date : `${date}T${time.replace(/:00$/, '')}`;
}
