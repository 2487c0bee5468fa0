import { TaskError } from '../../../core/errors.js';
import type { ListField } from '../../../core/field.js';
import { counted } from '../../../core/text.js';
import type { StepContext } from '../../definition.js';
import { Pager } from './by-pages.js';
import { collectByScrolling } from './by-scrolling.js';
import type { Row } from './rows.js';
import { Walk } from './walk.js';

/** All the rows of a list that has a `next`, or an error: never some of them. */
export async function collectList(name: string, field: ListField, context: StepContext): Promise<Row[]> {
  const walk = new Walk(context.visit.tab, field, context.deadline);
  const { rows } = walk.collection;
  try {
    if (field.next === 'scroll') await collectByScrolling(walk);
    else await new Pager(walk, field.next ?? [], context).collect();
  } catch (error) {
    if (!(error instanceof TaskError) || context.deadline.signal.aborted) throw error;
    const message = `${name}: the list broke off after ${counted(rows.length, 'record')}. ${error.message}`;
    throw new TaskError(error.code, message, { ...error.details, at: field.at });
  }
  return rows.slice(0, Number(field.max ?? Infinity));
}
