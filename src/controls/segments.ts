// Fills a date or a time that has a segment for each part.
import { unlessGone } from '../browser/page/errors.js';
import { isBlank, quoted } from '../core/text.js';
import { type DatePart, splitDate } from '../core/values/date-parts.js';
import type { Segment } from '../injected/widgets/segments.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { type Field, pressIn, typeKeys } from './text.js';
import { notKept, Widget } from './widget.js';

/** The year and the month decide which days there are. */
const TYPING_ORDER: DatePart[] = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'];
const MOST_DIGITS = 4;

async function setSegment(index: number, wanted: number | undefined, field: Field, widget: Widget) {
  const { context } = widget;
  const read = async () => (await segmentsOf(field, context))?.[index];
  let segment = await read();
  if (!segment) return;
  const { part, isInput } = segment;
  const element = widget.part(segment.ref);
  if (wanted !== undefined && part !== 'dayPeriod') {
    const digits = String(wanted).padStart(2, '0');
    if (segment.value === wanted) return;
    if (isInput) return typeKeys(element, digits, context);
    for (const text of digits) await pressIn(element, { text }, context);
    return;
  }
  // An arrow turns the day period in any language. Backspace takes one digit, or all of them.
  for (let left = MOST_DIGITS; left > 0 && segment && segment.value !== wanted; left--) {
    await pressIn(element, wanted === undefined ? 'Backspace' : 'ArrowUp', context);
    segment = await read();
  }
}

async function segmentsOf(field: Field, { deadline }: ControlContext): Promise<Segment[] | undefined> {
  const segments = await unlessGone(field.element.call(deadline, 'segments'));
  const rebuilt = segments ? undefined : await field.now();
  return rebuilt ? unlessGone(rebuilt.call(deadline, 'segments')) : segments;
}

export async function enterSegments(field: Field, value: string, context: ControlContext): Promise<ReadBack> {
  const parts = ((await segmentsOf(field, context)) ?? []).map(({ part }) => part);
  const wanted = isBlank(value) ? [] : splitDate(value, parts);
  const widget = await Widget.watch(context);
  for (const next of TYPING_ORDER) {
    for (const [index, part] of parts.entries())
      if (part === next) await setSegment(index, wanted[index], field, widget);
  }
  await widget.ask('leaveControl');
  await widget.settle();
  await widget.close(async () => (await widget.ask('hasPicker')) === true);

  return async () => {
    const segments = await segmentsOf(field, context);
    if (!segments) return;
    // An empty field still shows a day period.
    const isKept = ({ part, value }: Segment, index: number) =>
      value === wanted[index] || (part === 'dayPeriod' && wanted.length === 0);
    if (segments.length === parts.length && segments.every(isKept)) return;
    const shown = await (await field.now())?.call(context.deadline, 'value');
    throw notKept('field', quoted(value), quoted(shown ?? ''));
  };
}
