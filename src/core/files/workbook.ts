// A workbook's cells as text, whether they are a spec's rows or a download.

import { type Cell, type CellValue, dateToSerial, readXlsx } from 'hucre';
import { format, getFormatDateInfo, isValidFormat } from 'numfmt';
import { DAY_MS } from '../values/duration.js';

/** Excel keeps no more, and what lies beyond them is noise: 0.1 + 0.2. */
const EXCEL_DIGITS = 15;

const MARCH_1900 = new Date('1900-03-01');

export interface Line {
  /** As Excel shows them. */
  shown: string[];
  /** What they hold, whatever their format. */
  stored: string[];
  /** Such as `#N/A`, by column. Those cells are otherwise empty. */
  errors: (string | undefined)[];
  /** By a filter, in a folded group or by hand. */
  isHidden: boolean;
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  lines: Line[];
}

export async function readWorkbook(content: Uint8Array): Promise<Sheet[]> {
  const { sheets, dateSystem } = await readXlsx(content, { readStyles: true });
  return sheets.map(({ name, hidden, veryHidden, rows, rowDefs, cells }) => ({
    name,
    isHidden: Boolean(hidden || veryHidden),
    lines: rows.map((values, row) => {
      const own = values.map((value, column): Pick<Cell, 'value' | 'style'> => {
        const cell = cells?.get(`${row},${column}`);
        return { value: cell?.type === 'error' ? null : value, style: cell?.style };
      });
      const { hidden, height } = rowDefs?.get(row) ?? {};
      return {
        shown: own.map(({ value, style }) => shownText(value, style?.numFmt, dateSystem === '1904')),
        stored: own.map(({ value }) => storedText(value)),
        errors: values.map((value, column) =>
          cells?.get(`${row},${column}`)?.type === 'error' ? String(value) : undefined,
        ),
        isHidden: hidden === true || height === 0,
      };
    }),
  }));
}

function storedText(value: CellValue): string {
  if (typeof value === 'number' && !Number.isInteger(value))
    return String(Number(value.toPrecision(EXCEL_DIGITS)));
  if (!(value instanceof Date)) return String(value ?? '').trim();
  // Tasks are named by this, with days counted from 30 December 1899. Excel's own count has a 29 February 1900.
  const moment = value < MARCH_1900 ? new Date(value.getTime() - DAY_MS) : value;
  const { date, time } = isoParts(moment);
  // A time by itself is stored as a time on day zero.
  if (date < '1900') return time;
  return time === '00:00' ? date : `${date}T${time}`;
}

function shownText(value: CellValue, pattern: string | undefined, countsFrom1904: boolean): string {
  if (typeof value === 'boolean') return String(value).toUpperCase();
  // How many digits General shows depends on the column's width, so it gives them all.
  if (value === null || !pattern || /^(general|@)$/i.test(pattern) || !isValidFormat(pattern))
    return storedText(value);
  if (typeof value === 'string') return format(pattern, value).trim();
  const text = value instanceof Date ? dateText(value, pattern, countsFrom1904) : format(pattern, value);
  // A format's spaces only line figures up.
  return text.replace(/ +/g, ' ').trim();
}

/** Days and times of day are ISO: Excel orders them by each reader's country, and 03/04 could be either day. */
function dateText(value: Date, pattern: string, countsFrom1904: boolean): string {
  const { type, day, month, hours } = getFormatDateInfo(pattern);
  if (day && month) return hours ? storedText(value) : isoParts(value).date;
  const isClock = type === 'time' && hours && !/\[h+\]/i.test(pattern);
  if (isClock) return isoParts(value).time;
  return format(pattern, dateToSerial(value, type === 'time' && countsFrom1904));
}

function isoParts(value: Date): { date: string; time: string } {
  const [date = '', time = ''] = new Date(Math.round(value.getTime() / 1000) * 1000)
    .toISOString()
    .split(/[T.]/);
  return { date, time: time.replace(/:00$/, '') };
}
