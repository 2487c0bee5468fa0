import { TaskError } from '../../core/errors.js';
import type { ListField, ValueField } from '../../core/field.js';
import type { Json } from '../../core/json.js';
import type { Progress } from '../../core/paging/pager.js';
import type { Target } from '../../core/target.js';
import { describeTarget } from '../../core/target.js';
import { counted, formatCount, quoted } from '../../core/text.js';
import type { RawValue } from '../../injected/reading/read.js';
import type { StepContext } from '../../steps/context.js';
import { convertRecord, convertValue, toRecords } from '../convert.js';
import { Paginator } from './by-pages.js';
import { collectByScrolling } from './by-scrolling.js';
import type { Row } from './drawn-rows.js';
import { ListReader } from './list-reader.js';
import { adviceOn, findMoreRows, findRowsBelow } from './more-rows.js';

async function follow(reader: ListReader, field: ListField, context: StepContext): Promise<void> {
  const { tab, collection } = reader;
  const look = (next: Progress['next']) =>
    findMoreRows(tab, field.each, { rows: collection.records.length, next }, reader.deadline);
  const control = Array.isArray(field.next) ? field.next : undefined;
  const atStart = control && (await look('followed'));
  const outcome = control ? await new Paginator(reader, control, context).collect() : 'unused';
  if (!control) await collectByScrolling(reader);
  if (reader.isFull) return;

  const more = await look(outcome);
  if (more.sign) {
    const missed =
      control && outcome === 'missed' ? `Nothing is called ${quoted(describeTarget(control))}, but` : 'Yet';
    const advice = adviceOn(more, collection.records.length);
    throw new TaskError('LIST_INCOMPLETE', `${missed} ${more.sign}. ${advice}`);
  }
  const [before, after] = [atStart?.total, more.total];
  if (before !== undefined && after !== undefined && before !== after) {
    throw new TaskError(
      'LIST_INCOMPLETE',
      `It went from ${formatCount(before)} to ${counted(after, 'row')} meanwhile, so some may be doubled or missing.`,
    );
  }
}

/** All the rows of a list, or an error: never only some of them. */
async function collect(
  name: string,
  field: ListField,
  context: StepContext,
  read: (reader: ListReader) => Promise<void>,
) {
  const reader = new ListReader(context.browser.tab, field, context.deadline);
  try {
    await read(reader);
    return reader.records.slice(0, Number(field.max ?? Infinity));
  } catch (error) {
    if (!(error instanceof TaskError) || context.deadline.signal.aborted) throw error;
    const count = counted(reader.collection.records.length, 'record');
    const message = `${name}: the list broke off after ${count}. ${error.message}`;
    // Rows that were refused leave the list incomplete. An error page keeps its own code.
    const lacksRows = error.code === 'HTTP_ERROR' && !reader.tab.navigation.errorPage({ allowRefusal: true });
    throw new TaskError(lacksRows ? 'LIST_INCOMPLETE' : error.code, message, {
      ...error.details,
      at: field.at,
    });
  }
}

/** For a list with no `next`, of which `count` rows were read. `max` says that a part will do. */
async function requireWhole(name: string, field: ListField, count: number, context: StepContext) {
  if (count >= Number(field.max ?? Infinity)) return;
  const { browser, deadline } = context;
  const progress = { rows: count, next: 'unused' } as const;
  // Reading by scrolling may have taken all of the step's time.
  const renewed = deadline.renewed();
  let more = await findMoreRows(browser.tab, field.each, progress, renewed);
  if (!more.sign && field.max === undefined) more = await findRowsBelow(browser.tab, field.each, renewed);
  if (!more.sign) return;
  const finding = `${name}: the list goes on after ${counted(count, 'record')}: ${more.sign}.`;
  if (field.max !== undefined) return context.report.note(finding);
  throw new TaskError('LIST_INCOMPLETE', `${finding} ${adviceOn(more, count)}`, { at: field.at });
}

/** A first page with no match says nothing of the pages after it. */
export async function requireEmpty(name: string, field: ListField | ValueField, context: StepContext) {
  const { browser, deadline } = context;
  if (!Array.isArray(field.next)) return;
  const reader = new ListReader(browser.tab, { each: [], fields: {} }, deadline);
  if (!(await new Paginator(reader, field.next, context).leadsOn())) return;
  const message = `${name}: the first page has no rows, but ${quoted(describeTarget(field.next))} leads on. Name what every page has, and pick from the records afterwards.`;
  throw new TaskError('LIST_INCOMPLETE', message, { at: field.at });
}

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

/** Reads the rows that the first look at the page did not find. Undefined if there are none. */
export async function readRest(
  { name, fallbacks }: { name: string; fallbacks: Set<string> },
  field: ListField | ValueField,
  start: ListStart,
  context: StepContext,
): Promise<Json[] | undefined> {
  const list = asList(field, start);
  let rows: Row[] | undefined;
  if (list.next) rows = await collect(name, list, context, (reader) => follow(reader, list, context));
  else {
    if (start.isVirtual && start.count < Number(list.max ?? Infinity)) {
      context.report.note(`${name}: the page draws only the rows in sight, so they were read by scrolling.`);
      rows = await collect(name, { ...list, next: 'scroll' }, context, collectByScrolling);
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
