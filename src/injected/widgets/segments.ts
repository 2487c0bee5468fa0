// A date or a time that is typed part by part: day, month, year, hour and so on.

import type { DatePart } from '../../core/values/date-parts.js';
import { contentOf } from '../dom/control-state.js';
import { CANDIDATES, labelsOf } from '../dom/controls.js';
import { lineage, selectAll } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { pageLocale } from './calendar.js';

export interface Segment {
  ref: Ref;
  part: DatePart;
  /** Undefined while it is empty. A day period is 0 before noon and 1 after. */
  value?: number;
  /** It is a text field, whose old text has to be replaced. */
  isInput: boolean;
}

const SEGMENTS = '[role=spinbutton], input:is([type=text i], [type=number i], [type=tel i], :not([type]))';
const PARTS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'] as const;
/** From a segment to the box that holds them all. */
const LAYERS = 6;
/** Two ranges of dates with their times. More matches than that are not worth a look. */
const MOST_SEGMENTS = 32;

let partsByName: Map<string, DatePart> | undefined;

function partNamed(segment: Element): DatePart | undefined {
  partsByName ??= new Map(
    ['en', pageLocale()].flatMap((locale) => {
      const names = new Intl.DisplayNames(locale, { type: 'dateTimeField' });
      return PARTS.map((part) => [names.of(part)?.toLowerCase() ?? part, part] as const);
    }),
  );
  const names = labelsOf(segment).map((label) => label.split(',')[0]?.trim().toLowerCase() ?? '');
  return names.map((name) => partsByName?.get(name)).find(Boolean);
}

/** Bounds are the same in every language. */
function partByBounds(segment: Element, index: number, all: Element[]): DatePart | undefined {
  const maxAt = (place: number) => Number(all[place]?.ariaValueMax ?? Number.NaN);
  const max = maxAt(index);
  if (max === 9999) return 'year';
  if (max >= 28 && max <= 31) return 'day';
  if (max === 59) return maxAt(index - 1) === 59 ? 'second' : 'minute';
  if ([11, 12, 23, 24].includes(max) && maxAt(index + 1) === 59) return 'hour';
  if (max === 12 && segment.ariaValueMin === '1') return 'month';
  const hasMinutes = all.some((_, place) => maxAt(place) === 59);
  return hasMinutes && segment.role === 'spinbutton' && !(max > 12) ? 'dayPeriod' : undefined;
}

function dayPeriodOf(text: string): number | undefined {
  const bare = (name = '') => name.toLowerCase().replace(/[^\p{L}]/gu, '');
  for (const locale of ['en', pageLocale(), navigator.language]) {
    const format = new Intl.DateTimeFormat(locale, { hour: 'numeric', hour12: true, timeZone: 'UTC' });
    const half = [9, 15].findIndex((hour) =>
      format
        .formatToParts(Date.UTC(2001, 0, 1, hour))
        .some(({ type, value }) => type === 'dayPeriod' && bare(value) === bare(text)),
    );
    if (half >= 0) return half;
  }
  return undefined;
}

function numberIn(segment: Element, part: DatePart): number | undefined {
  const text = segment.matches('input') ? contentOf(segment) : segment.textContent;
  // An empty segment shows a hint, which may be "AM", and may state a number all the same.
  const isSet = text !== '' && (segment.ariaValueText ?? text).includes(text);
  if (part === 'dayPeriod') return isSet ? dayPeriodOf(text) : undefined;
  // A month may show its name. An hour that shows 6 may state 18, so the text comes first.
  const digits = /\d+/.exec(text)?.[0] ?? (isSet ? segment.ariaValueNow : undefined);
  return digits ? Number(digits) : undefined;
}

/** An empty field may be transparent until it has the focus. A copy of the whole value is hidden from readers. */
const fieldsIn = (box: Element) =>
  selectAll(box, `${CANDIDATES.fill}, select`).filter(
    (each) => each.checkVisibility() && !each.closest('[aria-hidden=true]'),
  );

/** Empty unless every field in the box is a part of a date or a time. */
export function segmentsIn(box: Element): Segment[] {
  const fields = box.childElementCount > 0 ? fieldsIn(box) : [];
  if (fields.length < 2 || !fields.every((each) => each.matches(SEGMENTS))) return [];
  const segments = fields.flatMap((each, index) => {
    const part = partNamed(each) ?? partByBounds(each, index, fields);
    return part
      ? { ref: refOf(each), part, value: numberIn(each, part), isInput: each.matches('input') }
      : [];
  });
  if (segments.length < fields.length) return [];
  // Its half of the day is set somewhere else, so the time could not be read back.
  const hour = fields[segments.findIndex(({ part }) => part === 'hour')];
  const isHalfDay = /^1[12]$/.test(hour?.ariaValueMax ?? hour?.getAttribute('max') ?? '');
  return isHalfDay && !segments.some(({ part }) => part === 'dayPeriod') ? [] : segments;
}

/** The box of segments that holds all these elements. */
export function groupOf(elements: Element[]): Element | undefined {
  const box = [...lineage(elements[0] ?? null)]
    .slice(0, LAYERS)
    .find((layer) => elements.every((each) => layer.contains(each)) && fieldsIn(layer).length > 1);
  if (!box || segmentsIn(box).length === 0) return undefined;
  const group = box.closest('[role=group], fieldset');
  return group && fieldsIn(group).length === fieldsIn(box).length ? group : box;
}

/** The segments for the time of day in an open calendar. */
export function timeSegmentsIn(panel: Element | undefined): Segment[] {
  const last = panel && fieldsIn(panel).at(-1);
  const group = last && groupOf([last]);
  const segments = group ? segmentsIn(group) : [];
  return segments[0]?.part === 'hour' ? segments : [];
}

/** A name that fits several parts of a date, or the hidden copy of its value, means the whole date. */
export function joinSegments(controls: Element[]): Element[] {
  const mayBeParts = controls.length > 1 || controls[0]?.ariaHidden === 'true';
  if (!mayBeParts || controls.length > MOST_SEGMENTS) return controls;
  const dates = controls.map((each) => groupOf([each]));
  const joined = controls.map((control, index) => {
    const date = dates[index];
    if (!date) return control;
    const isWhole = control.ariaHidden === 'true' || dates.filter((each) => each === date).length > 1;
    return isWhole ? date : control;
  });
  const wholes = [...new Set(joined)];
  // The two ends of a range are one field, where the page groups them as one.
  const isRange =
    wholes.length === 2 && wholes.every((each) => dates.includes(each) && each.role !== 'group');
  const range = isRange ? groupOf(wholes) : undefined;
  return range?.role === 'group' ? [range] : wholes;
}
