// Sets a date in whatever way the field takes one.

import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { hasWords, quoted } from '../core/text.js';
import { dateReadings } from '../core/values/date.js';
import { formatDate } from '../core/values/date-formats.js';
import { clockTimeIn } from '../core/values/date-parts.js';
import { showsTyped } from '../core/values/typed-value.js';
import { CALENDAR_TURN_MS } from '../core/waits/steps.js';
import type { Move } from '../injected/widgets/calendar.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { typeSegments } from './segments.js';
import { enterText, type Field, textNotKept, typeKeys } from './text.js';
import { notKept, Widget } from './widget.js';

const ISO = /^\d{4}-\d\d-\d\d$/;

/** The dates that a value may mean, if it is a date and nothing more. */
export function datesIn(value: string, { facts }: Field): string[] {
  const isBare =
    value.length <= 30 &&
    !/\d:\d/.test(value) &&
    (value.match(/[\p{sc=Latin}]{3,}/gu) ?? []).length <= 1 &&
    /^[\p{L}\d]+([-/., ]+[\p{L}\d]+){0,2}$/u.test(value);
  const [dates = [], ...others] = isBare ? dateReadings(value, { format: facts.dateFormat }) : [];
  return others.length > 0 ? [] : dates;
}

function requireOneDate(value: string, [date = '', other]: string[]): string {
  if (other)
    throw new TaskError(
      'BAD_VALUE',
      `${quoted(value)} could be ${date} or ${other}. Write the one that you mean.`,
    );
  return date;
}

/** A field's hint is in its own language, as in `tt.mm.jjjj`. */
const formatOf = (hint: string) =>
  hint.replace(/[a-z]+/g, (part) =>
    part.length === 4 ? 'YYYY' : /yy|mm/.test(part) ? part.toUpperCase() : 'DD',
  );

async function makeMove({ kind, ref, year = '' }: Move, widget: Widget): Promise<unknown> {
  const part = widget.part(ref);
  if (kind === 'typeYear') return unlessGone(typeKeys(part, year, widget.context));
  if (kind !== 'chooseYear') return widget.click(ref);
  return unlessGone(
    part.input('choose from', widget.context.deadline, (handle, how) => handle.selectOption(year, how)),
  );
}

const showsCalendar = async (date: string, widget: Widget) =>
  !!(await widget.ask('calendarMove', date, { anyCalendar: false, mayJump: false }));

async function pickInCalendar(date: string, widget: Widget): Promise<void> {
  const { deadline } = widget.context;
  const how = { anyCalendar: true, mayJump: true };
  const look = () => widget.ask('calendarMove', date, how);
  let move = await look();
  while (deadline.left > 0) {
    if (move?.kind === 'page' || move?.kind.endsWith('Year')) {
      const [{ view, kind }, turning] = [move, deadline.within(CALENDAR_TURN_MS)];
      await makeMove(move, widget);
      do move = await look();
      while ((!move || move.view === view) && (await turning.poll()));
      if (move?.view === view && kind === 'page') break;
      how.mayJump &&= move?.view !== view;
      continue;
    }
    // A month that is still sliding in, or loading its free days, cannot be trusted yet.
    await widget.settle();
    move = await look();
    if (move?.kind === 'day' && (await widget.click(move.ref))) return widget.settle();
    if (move?.kind === 'stuck') break;
    await deadline.poll();
  }
  const why = !move
    ? 'the field takes no typing, and no calendar opened'
    : deadline.left > 0 || move.kind === 'stuck'
      ? 'the calendar does not offer that day'
      : `the calendar had not reached it within ${deadline}. Raise the timeout`;
  throw new TaskError('ACTION_FAILED', `Could not set ${date}: ${why}.`);
}

function showsDate(shown: string, before: string, date: string, locale: string): boolean {
  const dates = dateReadings(shown).concat(dateReadings(shown, { locale })).flat();
  if (dates.length > 0) return dates.includes(date);
  // "Thu, 4 Mar" has no year to compare.
  const month = new Date(date).toLocaleString(locale, { month: 'short', timeZone: 'UTC' }).replace('.', '');
  const hasDay = [date.slice(8), String(Number(date.slice(8)))].some((day) =>
    new RegExp(`(?<!\\d)${day}(?!\\d)`).test(shown),
  );
  return hasDay && (shown !== before || hasWords(shown, month));
}

/** A picker takes the text, or throws it away, as it is confirmed or loses the focus. */
async function typeInPicker(field: Field, text: string, widget: Widget): Promise<ReadBack> {
  const { half } = field.facts;
  const isOpen = async () => (await widget.ask('hasPicker')) === true;
  const readBack = await enterText(field, text, widget.context);
  await widget.settle();
  const wasOpen = await isOpen();
  if (wasOpen && (await widget.click(await widget.ask('calendarConfirm')))) await widget.settle();
  // Closed with one end of a range, a picker throws that end away.
  if (half === 'first' && (await isOpen())) return readBack;
  if (!half && !wasOpen) return readBack;
  await widget.ask('leaveControl');
  await widget.settle();
  await widget.close(isOpen);
  // Typed again, text that was thrown away would only seem to be kept.
  return async () => {
    const shown = await shownIn(field, widget.context);
    if (shown !== undefined && !showsTyped(shown, text)) throw textNotKept(text, shown, widget.context);
  };
}

async function shownIn(field: Field, { deadline }: ControlContext): Promise<string | undefined> {
  const now = await field.now();
  return now && unlessGone(now.call(deadline, 'value'));
}

export async function enterTime(field: Field, value: string, context: ControlContext): Promise<ReadBack> {
  const widget = await Widget.watch(context);
  await widget.open();
  return typeInPicker(field, value, widget);
}

export async function enterDate(
  field: Field,
  value: string,
  dates: string[],
  context: ControlContext,
): Promise<ReadBack> {
  const { element, facts } = field;
  const { deadline } = context;
  if (facts.kind === 'formatted')
    return enterText(field, facts.type === 'date' ? requireOneDate(value, dates) : value, context);

  const takesTyping = facts.kind === 'line';
  const date = takesTyping ? (dates[0] ?? '') : requireOneDate(value, dates);
  const before = await element.call(deadline, 'value');
  const widget = await Widget.watch(context);
  const isOpen = () => showsCalendar(date, widget);
  // Only the calendar is sure to be understood by a field that does not say how it writes dates.
  const prefersCalendar = !takesTyping || (ISO.test(value) && !facts.dateFormat && !facts.half);
  if (prefersCalendar || facts.mayHavePicker) await widget.open();
  if (!takesTyping && !(await isOpen()) && (await widget.click(await widget.ask('buttonBeside'))))
    await widget.settle();

  if (takesTyping && !(prefersCalendar && (await isOpen()))) {
    const text = ISO.test(value) && facts.dateFormat ? formatDate(date, formatOf(facts.dateFormat)) : value;
    if (text !== value) context.report.note(`Typed the date as ${facts.dateFormat}.`);
    return typeInPicker(field, text, widget);
  }

  await pickInCalendar(date, widget);
  if (await widget.click(await widget.ask('calendarConfirm'))) await widget.settle();
  await widget.close(isOpen);
  return async () => {
    const shown = await shownIn(field, context);
    const locale = (await widget.ask('pageLocale')) ?? 'en';
    if (shown !== undefined && !showsDate(shown, before, date, locale))
      throw notKept('field', date, quoted(shown));
  };
}

/** For a field that takes no typing, and whose calendar has segments for the time. */
export async function pickDateAndTime(
  field: Field,
  value: string,
  context: ControlContext,
): Promise<ReadBack> {
  const date = requireOneDate(value, dateReadings(value, { format: field.facts.dateFormat }).flat());
  const time = clockTimeIn(value);
  if (!date || !time) throw new TaskError('BAD_VALUE', `${quoted(value)} is not a real date and time.`);
  const widget = await Widget.watch(context);
  await widget.open();
  await pickInCalendar(date, widget);
  const read = () => widget.ask('pickerTime');
  if (!(await read())?.length)
    throw new TaskError('ACTION_FAILED', `Could not set ${time}: the calendar has no field for the time.`);
  await typeSegments(time, read, widget);
  if (await widget.click(await widget.ask('calendarConfirm'))) await widget.settle();
  await widget.ask('leaveControl');
  await widget.settle();
  await widget.close(() => showsCalendar(date, widget));
  return async () => {
    const shown = await shownIn(field, context);
    const locale = (await widget.ask('pageLocale')) ?? 'en';
    if (
      shown !== undefined &&
      !(showsDate(shown, field.facts.value, date, locale) && clockTimeIn(shown) === time)
    )
      throw notKept('field', quoted(value), quoted(shown));
  };
}
