// Reads the rest of a list, past what one look at the page gave.

import type { ListField, ValueField } from '../../core/field.js';
import type { Json } from '../../core/json.js';
import type { Target } from '../../core/target.js';
import type { RawValue } from '../../injected/reading/read.js';
import type { StepContext } from '../../steps/context.js';
import { convertRecord, convertValue, toRecords } from '../convert.js';
import { collectList, collectVirtual, requireWhole } from './index.js';
import type { Row } from './rows.js';

const BODY_ROWS = 'tbody > tr, [role=row]:has([role=cell], [role=gridcell])';

/** What the first look found of a list. */
export interface ListStart {
  /** The entry of the chain that found it. On a page with no rows, a later one might match something else. */
  found: Target;
  count: number;
  /** The page draws only the rows in sight. */
  isVirtual: boolean;
  /** Set for one table. */
  header?: string[][];
}

/** A value's matches, or its table's rows, are a list with one field. */
function asList(field: ListField | ValueField, { found, header }: ListStart): ListField {
  if ('each' in field) return { ...field, each: found };
  const each: Target = header ? [{ by: 'css', value: BODY_ROWS, within: found }] : found;
  const value = { ...field, from: undefined, all: undefined, header };
  return { each, fields: { value }, next: field.next, max: field.max, at: field.at };
}

/** Undefined when the first look had it all. */
export async function readRest(
  { name, fallbacks }: { name: string; fallbacks: Set<string> },
  field: ListField | ValueField,
  start: ListStart,
  context: StepContext,
): Promise<Json[] | undefined> {
  const list = asList(field, start);
  let rows: Row[] | undefined;
  if (list.next) rows = await collectList(name, list, context);
  else {
    if (start.isVirtual && start.count < Number(list.max ?? Infinity)) {
      context.report.note(`${name}: the page draws only the rows in sight, so they were read by scrolling.`);
      rows = await collectVirtual(name, list, context);
    }
    await requireWhole(name, list, rows?.length ?? start.count, context);
  }
  if (!rows) return undefined;

  const keepSecret = (value: string) => context.secrets.add(value);
  const conversionOf = ({ page }: Row, index: number) => ({
    path: `${name}[${index}]`,
    page,
    fallbacks,
    keepSecret,
  });
  if ('each' in field)
    return rows.map((row, index) => convertRecord(row.record, field, conversionOf(row, index)));
  const rawOf = ({ record }: Row) => record.value?.items[0] as RawValue;
  return start.header
    ? toRecords({ header: start.header, body: rows.flatMap((row) => rawOf(row).table?.body ?? []) })
    : rows.map((row, index) => convertValue(rawOf(row), field, conversionOf(row, index)));
}
