// Finds the months that a calendar shows, by how any calendar looks: the numbers from 1 to 28 or more, under a title.

import { dateReadings } from '../../core/values/date.js';
import { knownLocale } from '../../core/values/number.js';
import { pageVocabulary } from '../../core/words/index.js';
import { contentOf, isField } from '../dom/control-state.js';
import { encloses, lineage } from '../dom/tree.js';
import { ownText, shownUnder } from './opened.js';

export interface Month {
  /** Months since the year 0. */
  index: number;
  days: Element[];
}

export const monthIndex = (iso: string) => Number(iso.slice(0, 4)) * 12 + Number(iso.slice(5, 7)) - 1;

export const pageLocale = () => knownLocale(document.documentElement.lang) ?? navigator.language;

const isWeekNumber = (cell: Element) =>
  cell.matches('th, [role=rowheader], .cw, .week, [class*=week-col], [class*=week-n]');

function runsOfDays(shown: Element[]): Element[][] {
  const cells = shown.filter((each) => /^\d\d?$/.test(ownText(each)) && !isWeekNumber(each));
  const runs: Element[][] = [];
  let strays = 0;
  for (const cell of cells) {
    const [day, run] = [Number(ownText(cell)), runs.at(-1)];
    if (run && strays <= 1 && day === run.length + 1) {
      run.push(cell);
      strays = 0;
    } else if (day === 1) {
      runs.push([cell]);
      strays = 0;
    } else strays++;
  }
  return runs.filter(({ length }) => length >= 28 && length <= 31);
}

function statedMonth(days: Element[]): number | undefined {
  // The 15th cannot be taken for a month.
  const attributes = [...lineage(days[14] ?? null)].slice(0, 3).flatMap((each) => [...each.attributes]);
  const texts = attributes
    .filter(({ name }) => /^(aria-label|title|datetime|data-)/.test(name))
    .map(({ value }) => value);
  const date = dateReadings(texts.join(' | '), { locale: pageLocale() })
    .flat()
    .find((each) => each.endsWith('-15'));
  return date ? monthIndex(date) : undefined;
}

const namesByStyle = new Map<string, Map<string, number>>();

function monthNames(month: 'long' | 'short'): Map<string, number> {
  const names = namesByStyle.get(month) ?? new Map<string, number>();
  for (const locale of names.size > 0 ? [] : ['en', 'zh', navigator.language, pageLocale()]) {
    const format = new Intl.DateTimeFormat(locale, { month });
    for (let index = 0; index < 12; index++)
      names.set(format.format(new Date(2001, index)).toLowerCase().replace('.', ''), index);
  }
  namesByStyle.set(month, names);
  return names;
}

function monthsNamedIn(text: string): number[] {
  const words = text.toLowerCase().match(/[\p{L}]+/gu) ?? [];
  const asNumber = String.raw`(\d\d?) ?${pageVocabulary.pattern('monthSuffix')}|\d{4}[-/.](\d\d?)\b|\b(\d\d?)[-/.]\d{4}`;
  const numbered = [...text.matchAll(new RegExp(asNumber, 'g'))];
  const readings = [
    words.flatMap((word) => monthNames('long').get(word) ?? []),
    numbered.map(([, a, b, c]) => Number(a ?? b ?? c) - 1),
    words.flatMap((word) => monthNames('short').get(word) ?? []),
  ];
  return readings.find((found) => found.length > 0) ?? [];
}

function titledMonth(days: Element[], runs: Element[][]): number | undefined {
  for (const panel of [...lineage(days[0] ?? null)].slice(1, 10)) {
    const text = shownUnder(panel)
      .map((each) => (isField(each) ? contentOf(each) : ownText(each)))
      .join(' ');
    const years = text.match(/(?<!\d)(19|2[01])\d\d(?!\d)/g);
    // Months side by side have their titles in the same order.
    const place = runs.filter(([first]) => first && encloses(panel, first)).indexOf(days);
    const month = years ? monthsNamedIn(text)[place] : undefined;
    if (years && month !== undefined) return Number(years[place] ?? years[0]) * 12 + month;
  }
  return undefined;
}

export function monthsAmong(shown: Element[]): Month[] {
  const runs = runsOfDays(shown);
  return runs.flatMap((days) => {
    const index = statedMonth(days) ?? titledMonth(days, runs);
    return index === undefined ? [] : { index, days };
  });
}
