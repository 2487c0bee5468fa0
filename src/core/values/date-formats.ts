// Writes a date in the forms that pages use, and finds it in them.
import { hasWords } from '../text.js';

const numeric = (parts: string[]) =>
  ['/', '.', '-'].flatMap((sign) => [
    parts.join(sign),
    parts.join(sign).replace('MM', 'M').replace('DD', 'D'),
  ]);
const named = (month: string) => [
  `${month} D, YYYY`,
  `${month} DD, YYYY`,
  `D ${month} YYYY`,
  `DD ${month} YYYY`,
  `DD-${month}-YYYY`,
];

const FORMATS = [
  ...numeric(['YYYY', 'MM', 'DD']),
  ...numeric(['MM', 'DD', 'YYYY']),
  ...numeric(['DD', 'MM', 'YYYY']),
  ...named('MMMM'),
  ...named('MMM'),
  'YYYY年M月D日',
  'YYYY年MM月DD日',
];

/** `date` is `YYYY-MM-DD`. Months are named in English. */
export function formatDate(date: string, format: string): string {
  const [year = '', month = '', day = ''] = date.split('-');
  const name = () => new Date(date).toLocaleString('en-US', { month: 'long', timeZone: 'UTC' });
  return format.replace(/YYYY|YY|M{1,4}|DD?/g, (part) => {
    if (part.startsWith('Y')) return year.slice(-part.length);
    if (part.length > 2) return part === 'MMM' ? name().slice(0, 3) : name();
    const digits = part.startsWith('M') ? month : day;
    return part.length === 2 ? digits : String(Number(digits));
  });
}

export interface Spelling {
  text: string;
  /** Unset when the text does not tell the order of day and month, as on 03/03. */
  format?: string;
}

export function spellingIn(text: string, date: string): Spelling | undefined {
  if (!text.includes(date.slice(0, 4))) return undefined;
  const format = FORMATS.find((each) => hasWords(text, formatDate(date, each)));
  if (!format) return undefined;
  const isUnclear = /^[MD]{1,2}\W[MD]{1,2}\W/.test(format) && date.slice(5, 7) === date.slice(8);
  return { text: formatDate(date, format), format: isUnclear ? undefined : format };
}
