import { TaskError } from '../../core/errors.js';
import type { ListField, ValueField } from '../../core/field.js';
import type { Progress } from '../../core/paging/pager.js';
import { describeTarget } from '../../core/target.js';
import { counted, formatCount, quoted } from '../../core/text.js';
import type { StepContext } from '../../steps/context.js';
import { Pager } from './by-pages.js';
import { collectByScrolling } from './by-scrolling.js';
import { ListReader } from './list-reader.js';
import { adviceOn, restBelow, restOf } from './more-rows.js';
import type { Row } from './rows.js';

async function follow(walk: ListReader, field: ListField, context: StepContext): Promise<void> {
  const { tab, collection } = walk;
  const look = (next: Progress['next']) =>
    restOf(tab, field.each, { rows: collection.records.length, next }, walk.deadline);
  const control = Array.isArray(field.next) ? field.next : undefined;
  const atStart = control && (await look('followed'));
  const outcome = control ? await new Pager(walk, control, context).collect() : 'unused';
  if (!control) await collectByScrolling(walk);
  if (walk.isFull) return;

  const rest = await look(outcome);
  if (rest.sign) {
    const missed =
      control && outcome === 'missed' ? `Nothing is called ${quoted(describeTarget(control))}, but` : 'Yet';
    const advice = adviceOn(rest, collection.records.length);
    throw new TaskError('LIST_INCOMPLETE', `${missed} ${rest.sign}. ${advice}`);
  }
  const [before, after] = [atStart?.total, rest.total];
  if (before !== undefined && after !== undefined && before !== after) {
    throw new TaskError(
      'LIST_INCOMPLETE',
      `It went from ${formatCount(before)} to ${counted(after, 'row')} meanwhile, so some may be doubled or missing.`,
    );
  }
}

async function collect(
  name: string,
  field: ListField,
  context: StepContext,
  read: (walk: ListReader) => Promise<void>,
) {
  const walk = new ListReader(context.browser.tab, field, context.deadline);
  try {
    await read(walk);
  } catch (error) {
    if (!(error instanceof TaskError) || context.deadline.signal.aborted) throw error;
    const count = counted(walk.collection.records.length, 'record');
    const message = `${name}: the list broke off after ${count}. ${error.message}`;
    // Rows that were refused leave the list incomplete. An error page keeps its own code.
    const lacksRows = error.code === 'HTTP_ERROR' && !walk.tab.navigation.errorPage({ allowRefusal: true });
    throw new TaskError(lacksRows ? 'LIST_INCOMPLETE' : error.code, message, {
      ...error.details,
      at: field.at,
    });
  }
  return walk.collection.records.slice(0, Number(field.max ?? Infinity));
}

/** All the rows of a list that has a `next`, or an error: never some of them. */
export function collectList(name: string, field: ListField, context: StepContext): Promise<Row[]> {
  return collect(name, field, context, (walk) => follow(walk, field, context));
}

/** The rows of the page that is showing, of which it draws only those in sight. */
export function collectVirtual(name: string, field: ListField, context: StepContext): Promise<Row[]> {
  return collect(name, { ...field, next: 'scroll' }, context, collectByScrolling);
}

/** For a list with no `next`, of which `count` rows were read. `max` says that a part will do. */
export async function requireWhole(name: string, field: ListField, count: number, context: StepContext) {
  if (count >= Number(field.max ?? Infinity)) return;
  const { browser, deadline } = context;
  const progress = { rows: count, next: 'unused' } as const;
  // Reading by scrolling may have taken all of the step's time.
  const afresh = deadline.renewed();
  let rest = await restOf(browser.tab, field.each, progress, afresh);
  if (!rest.sign && field.max === undefined) rest = await restBelow(browser.tab, field.each, afresh);
  if (!rest.sign) return;
  const finding = `${name}: the list goes on after ${counted(count, 'record')}: ${rest.sign}.`;
  if (field.max !== undefined) return context.report.note(finding);
  throw new TaskError('LIST_INCOMPLETE', `${finding} ${adviceOn(rest, count)}`, { at: field.at });
}

/** A first page with no match says nothing of the pages after it. */
export async function requireEmpty(name: string, field: ListField | ValueField, context: StepContext) {
  const { browser, deadline } = context;
  if (!Array.isArray(field.next)) return;
  const walk = new ListReader(browser.tab, { each: [], fields: {} }, deadline);
  if (!(await new Pager(walk, field.next, context).leadsOn())) return;
  const message = `${name}: the first page has no rows, but ${quoted(describeTarget(field.next))} leads on. Name what every page has, and pick from the records afterwards.`;
  throw new TaskError('LIST_INCOMPLETE', message, { at: field.at });
}
