import type { Deadline } from '../../core/deadline.js';
import type { ListField, ValueField } from '../../core/field.js';
import type { RawRecord, RawValue } from '../../injected/reading/read.js';
import type { PageElement } from '../page/element.js';
import { callFrame } from '../page/injected-script.js';
import { Bubbles } from './reply.js';

/** A call that reads more keeps the page from answering for so long that it may be taken for frozen. */
export const MOST_READ_AT_ONCE = 500;

export async function readInParts<T>(
  count: number,
  read: (from: number, to: number) => Promise<T[]>,
): Promise<T[]> {
  const all: T[] = [];
  for (let from = 0; from < count; from += MOST_READ_AT_ONCE)
    all.push(...(await read(from, from + MOST_READ_AT_ONCE)));
  return all;
}

/** Several bubbles as one value. As with one bubble, there is a table only if there is exactly one. */
function joined(parts: RawValue[]): RawValue[] {
  const [table, other] = parts.flatMap((part) => part.table ?? []);
  const text = parts.map((part) => part.text ?? '').join('\n');
  return parts.slice(-1).map((last) => ({ ...last, text, table: other ? undefined : table }));
}

/** Reads the elements as raw text, in whichever frames hold them. */
export function readElements(
  elements: PageElement[],
  field: ListField,
  deadline: Deadline,
): Promise<RawRecord[]>;
export function readElements(
  elements: PageElement[],
  field: ValueField,
  deadline: Deadline,
): Promise<RawValue[]>;
export async function readElements(
  elements: PageElement[],
  field: ListField | ValueField,
  deadline: Deadline,
): Promise<(RawRecord | RawValue)[]> {
  const [first] = elements;
  if (first instanceof Bubbles && !('each' in field) && field.attr === undefined)
    return joined(await readElements(first.parts, field, deadline));
  const frames = [...new Set(elements.map(({ frame }) => frame))];
  const reads = frames.map(async (frame) => {
    const refs = elements.filter((element) => element.frame === frame).map(({ ref }) => ref);
    const raws = await readInParts(refs.length, (from, to) =>
      callFrame(frame, deadline, 'read', refs.slice(from, to), field),
    );
    return raws.reverse();
  });
  const perFrame = await Promise.all(reads);
  return elements.flatMap<RawRecord | RawValue>(({ frame }) => perFrame[frames.indexOf(frame)]?.pop() ?? []);
}
