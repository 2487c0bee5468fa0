// Works out the next move towards a date in an open calendar.

import { dateReadings } from '../../core/values/date.js';
import { knownLocale } from '../../core/values/number.js';
import { pageVocabulary } from '../../core/words/index.js';
import { contentOf, isField } from '../dom/control-state.js';
import { visibleText } from '../dom/text.js';
import { closest, encloses, lineage, outermost, selectAll } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { boxOf, isGreyedOut, ownText, shownUnder, type Watch } from './opened.js';

export interface Move {
  /** The months on show. It changes when a move has worked. */
  view: string;
  /** `stuck` where the calendar does not offer the date. */
  kind: 'day' | 'page' | 'chooseYear' | 'typeYear' | 'stuck';
  ref: Ref;
  year?: string;
}

const ARROWS = {
  calendarPrevious: /(arrow|chevron|angle)[-_ ]?left|[‹<«←◀❮]/,
  calendarNext: /(arrow|chevron|angle)[-_ ]?right|[›>»→▶❯]/,
};
type Way = keyof typeof ARROWS;
const pointsTo = (way: Way, hints: string) => ARROWS[way].test(hints) || pageVocabulary.has(way, hints);
const turnsYear = (hints: string) =>
  /super|double|d-arrow/.test(hints) || pageVocabulary.has('calendarYear', hints);
const DOUBLE_ARROW = /[«»]|<<|>>/;
const FEWEST_HOURS = 10;

function hintsOf(element: Element): string {
  const named = [...element.attributes].filter(({ name }) =>
    /^(aria-label|title|id|name|rel|data-)/.test(name),
  );
  const classes = [...element.classList].filter((name) => /^[\w-]+$/.test(name));
  return [...named.map(({ value }) => value), ...classes, ownText(element)]
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase();
}

/** The calendar's own layers, from its days outwards. The page's "Next" button is in none of them. */
function panelsOf({ days }: Pick<Month, 'days'>, watched: Watch): Element[] {
  const layers = [...lineage(days[0] ?? null)].slice(1, 12);
  const isPopup = layers.some((each) => !watched.before.has(each));
  return layers.filter(
    (each) => !each.matches('html, body, form, main') && !(isPopup && encloses(each, boxOf(watched))),
  );
}

function arrowsIn(panel: Element, way: Way): Element[] {
  const found = shownUnder(panel).filter(
    (each) =>
      pointsTo(way, hintsOf(each)) && !/\d/.test(visibleText(each)) && each.getBoundingClientRect().width > 0,
  );
  return outermost(found);
}

function yearJump(panel: Element, shown: number, wanted: number): Omit<Move, 'view'> | undefined {
  const field = selectAll(panel, 'select, input').find(
    (each) =>
      each.checkVisibility() && !isGreyedOut(each) && (each as HTMLInputElement).value === String(shown),
  );
  if (!(field instanceof HTMLSelectElement))
    return field && { kind: 'typeYear', ref: refOf(field), year: String(wanted) };
  const [nearest] = [...field.options]
    .map(({ value }) => value)
    .sort((a, b) => Math.abs(+a - wanted) - Math.abs(+b - wanted));
  return nearest === field.value ? undefined : { kind: 'chooseYear', ref: refOf(field), year: nearest };
}

function towards(
  month: Month,
  wanted: number,
  watched: Watch,
  mayJump: boolean,
): Omit<Move, 'view'> | undefined {
  const distance = Math.abs(wanted - month.index);
  const panels = panelsOf(month, watched);
  const panel = panels.find((each) =>
    (Object.keys(ARROWS) as Way[]).some((way) => arrowsIn(each, way).length > 0),
  );
  if (!panel) return undefined;
  const [shownYear, wantedYear] = [Math.floor(month.index / 12), Math.floor(wanted / 12)];
  const jump = mayJump && distance > 11 && yearJump(panel, shownYear, wantedYear);
  if (jump) return jump;

  // Of months side by side, one has the arrow back and another the arrow on.
  const way = wanted < month.index ? 'calendarPrevious' : 'calendarNext';
  const near = panels
    .slice(panels.indexOf(panel), panels.indexOf(panel) + 3)
    .filter((each) => each === panel || monthsAmong(shownUnder(each)).length > 1);
  const arrows = near.map((each) => arrowsIn(each, way)).find((found) => found.length > 0) ?? [];
  const isByYear = (arrow: Element) =>
    turnsYear(hintsOf(arrow)) || (arrows.length > 1 && DOUBLE_ARROW.test(visibleText(arrow)));
  const arrow =
    (distance > 11 && arrows.find((each) => isByYear(each) && !isGreyedOut(each))) ||
    arrows.find((each) => !isByYear(each));
  return arrow && !isGreyedOut(arrow) ? { kind: 'page', ref: refOf(arrow) } : undefined;
}

/** Undefined while no calendar shows. `anyCalendar` also takes one that was there before the control was touched. */
export function nextMove(
  watched: Watch,
  date: string,
  how: { anyCalendar: boolean; mayJump: boolean },
): Move | undefined {
  const shown = shownUnder();
  const opened = monthsAmong(shown.filter((each) => !watched.before.has(each)));
  const months = opened.length === 0 && how.anyCalendar ? monthsAmong(shown) : opened;
  const [first] = months;
  if (!first) return undefined;
  const view = months.map(({ index }) => index).join();
  const stuck = { kind: 'stuck', ref: '' } as const;
  const month = months.find(({ index }) => index === monthIndex(date));
  if (!month) return { view, ...(towards(first, monthIndex(date), watched, how.mayJump) ?? stuck) };
  const day = month.days[Number(date.slice(8)) - 1];
  const isOffered = day && ![...lineage(day)].slice(0, 3).some(isGreyedOut);
  return { view, ...(isOffered ? { kind: 'day', ref: refOf(day) } : stuck) };
}

/** Numbers that count upwards, in a layer that floats over the page. A table that was filtered has neither. */
function hoursAmong(fresh: Element[], { before }: Watch): Element[] {
  const floats = (each: Element) =>
    !before.has(each) && /absolute|fixed/.test(getComputedStyle(each).position);
  const cells = fresh.filter((each) => /^\d\d$/.test(ownText(each)) && closest(each, floats));
  const numbers = cells.map((each) => Number(ownText(each)));
  const counting = cells.filter((_, index) => numbers[index + 1] === (numbers[index] ?? 0) + 1);
  return counting.length >= FEWEST_HOURS ? counting : [];
}

/** The layers of the picker that the control has opened: a calendar, or columns of hours and minutes. */
export function pickerPanels(watched: Watch): Element[] {
  const fresh = shownUnder().filter((each) => !watched.before.has(each));
  const days = monthsAmong(fresh)[0]?.days ?? hoursAmong(fresh, watched);
  return panelsOf({ days }, watched).filter((each) => !watched.before.has(each));
}

/** The button with which an open picker asks for the value to be confirmed. */
export function confirmButton(watched: Watch): Ref | undefined {
  const panel = pickerPanels(watched).at(-1);
  const button =
    panel &&
    shownUnder(panel).find(
      (each) => pageVocabulary.is('calendarConfirm', ownText(each)) && !closest(each, isGreyedOut),
    );
  return button && refOf(button);
}

// A month is found by how it looks in any calendar: the numbers from 1 to 28 or more, under a title.

export interface Month {
  /** Months since the year 0. */
  index: number;
  days: Element[];
}

const monthIndex = (iso: string) => Number(iso.slice(0, 4)) * 12 + Number(iso.slice(5, 7)) - 1;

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

function monthsAmong(shown: Element[]): Month[] {
  const runs = runsOfDays(shown);
  return runs.flatMap((days) => {
    const index = statedMonth(days) ?? titledMonth(days, runs);
    return index === undefined ? [] : { index, days };
  });
}
