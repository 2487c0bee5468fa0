import type { Deadline } from '../../core/deadline.js';
import type { ListField, ValueField } from '../../core/field.js';
import type { RawRecord, RawValue } from '../../injected/reading/read.js';
import type { PageElement } from '../page/element.js';
import { callFrame } from '../page/injected-script.js';

/** Reads the elements as raw text, with one call for each frame that holds some. */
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
  const frames = [...new Set(elements.map(({ frame }) => frame))];
  const reads = frames.map(async (frame) => {
    const refs = elements.filter((element) => element.frame === frame).map(({ ref }) => ref);
    return (await callFrame(frame, deadline, 'read', refs, field)).reverse();
  });
  const perFrame = await Promise.all(reads);
  return elements.flatMap<RawRecord | RawValue>(({ frame }) => perFrame[frames.indexOf(frame)]?.pop() ?? []);
}
