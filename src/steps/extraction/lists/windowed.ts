// Reads all of a list or a table that draws only the rows in sight.
import type { PageElement } from '../../../browser/element.js';
import type { ListFacts } from '../../../browser/page/reading/list.js';
import type { RawValue } from '../../../browser/page/reading/read.js';
import { callFrame } from '../../../browser/runtime.js';
import type { Deadline } from '../../../core/deadline.js';
import type { ListField, ValueField } from '../../../core/field.js';
import type { Target } from '../../../core/target.js';
import type { Row } from './rows.js';

const BODY_ROWS = 'tbody > tr, [role=row]:has([role=cell], [role=gridcell])';

/** With `asTable`, the one element is the table. */
export async function factsAbout(
  elements: PageElement[],
  deadline: Deadline,
  asTable = false,
): Promise<ListFacts> {
  const frame = elements[0]?.frame;
  const refs = elements.flatMap((each) => (each.frame === frame ? each.ref : []));
  return frame
    ? callFrame(frame, deadline, 'listFacts', refs, asTable)
    : { isWindowed: false, isNotice: false };
}

/** The list of a value's matches, or with `header` of its table's rows. */
export function asList(field: ValueField, from: Target, header?: string[][]): ListField {
  const each: Target = header ? [{ by: 'css', value: BODY_ROWS, within: from }] : from;
  const value = { ...field, from: undefined, all: undefined, header };
  return { each, fields: { value }, next: 'scroll', at: field.at };
}

export const valuesIn = (rows: Row[]) =>
  rows.flatMap(({ record }) => (record.value?.items ?? []) as RawValue[]);
