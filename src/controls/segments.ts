// Fills a date or a time that has a segment for each part.
import { unlessGone } from '../browser/page/errors.js';
import { isBlank, quoted } from '../core/text.js';
import { type DatePart, splitDate } from '../core/values/date-parts.js';
import type { Segment } from '../injected/widgets/segments.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { type Field, pressIn } from './text.js';
import { notKept, Widget } from './widget.js';

/** The year and the month decide which days there are. */
const TYPING_ORDER: DatePart[] = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'];
const MOST_DIGITS = 4;

type Reader = () => Promise<Segment[] | undefined>;

async function setSegment(index: number, wanted: number | undefined, read: Reader, widget: Widget) {
  const { context } = widget;
  let segment = (await read())?.[index];
  if (!segment || segment.value === wanted) return;
  const element = widget.part(segment.ref);
  // Emptied first, a text field might fall back to 00.
  if (segment.isInput && segment.part !== 'dayPeriod') await pressIn(element, 'ControlOrMeta+a', context);
  if (segment.part !== 'dayPeriod' && wanted !== undefined) {
    for (const text of String(wanted).padStart(2, '0')) await pressIn(element, { text }, context);
    return;
  }
  // An arrow turns the day period in any language. Backspace takes one digit, or all of them.
  for (let left = MOST_DIGITS; left > 0 && segment && segment.value !== wanted; left--) {
    await pressIn(element, wanted === undefined ? 'Backspace' : 'ArrowUp', context);
    segment = (await read())?.[index];
  }
}

/** Gives the number that each segment should now hold: none, for a blank value. */
export async function typeSegments(value: string, read: Reader, widget: Widget): Promise<number[]> {
  const parts = ((await read()) ?? []).map(({ part }) => part);
  const wanted = isBlank(value) ? [] : splitDate(value, parts);
  for (const next of TYPING_ORDER) {
    for (const [index, part] of parts.entries())
      if (part === next) await setSegment(index, wanted[index], read, widget);
  }
  return wanted;
}

export async function enterSegments(field: Field, value: string, context: ControlContext): Promise<ReadBack> {
  const { deadline } = context;
  const read = async () => {
    const segments = await unlessGone(field.element.call(deadline, 'segments'));
    const rebuilt = segments ? undefined : await field.now();
    return rebuilt ? unlessGone(rebuilt.call(deadline, 'segments')) : segments;
  };
  const widget = await Widget.watch(context);
  const wanted = await typeSegments(value, read, widget);
  await widget.ask('leaveControl');
  await widget.settle();
  await widget.close(async () => (await widget.ask('hasPicker')) === true);

  return async () => {
    const segments = await read();
    if (!segments) return;
    // An empty field still shows a day period.
    const isKept = ({ part, value }: Segment, index: number) =>
      value === wanted[index] || (part === 'dayPeriod' && wanted.length === 0);
    if (segments.length >= wanted.length && segments.every(isKept)) return;
    const shown = segments
      .flatMap(({ part, value }) =>
        part === 'dayPeriod' ? (['AM', 'PM'][value ?? 2] ?? []) : `${part} ${value ?? 'empty'}`,
      )
      .join(', ');
    throw notKept('field', quoted(value), context.secrets.areIn(value) ? 'something else' : shown);
  };
}
