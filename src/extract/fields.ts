// Reads a step's fields together, until all are there and none is still growing.

import { retryIfGone } from '../browser/page/errors.js';
import { readElements } from '../browser/queries/read.js';
import { withinReply } from '../browser/queries/reply.js';
import { whyUnreliable } from '../browser/settling/page-health.js';
import { wholeNumber } from '../checks/matchers/index.js';
import { isEmpty } from '../checks/values.js';
import { TaskError } from '../core/errors.js';
import type { Field, ListField, ValueField } from '../core/field.js';
import type { Json } from '../core/json.js';
import { renderPattern, renderTarget } from '../core/values/render.js';
import type { Scope } from '../core/values/scope.js';
import type { TableText } from '../injected/reading/table.js';
import { fallbackNote, findNow, type Search } from '../locate/find-element.js';
import { explainNotFound } from '../locate/not-found.js';
import type { StepContext } from '../steps/context.js';
import { type Conversion, convertRecord, convertValue } from './convert.js';
import { loadLazyImages } from './lazy-images.js';
import { type ListStart, readRest, requireEmpty } from './lists/index.js';
import { factsAbout } from './lists/list-reader.js';

export interface Reading {
  name: string;
  /** Undefined when there is not even an empty value to give. */
  value?: Json;
  /** Explains why the field is missing or empty. */
  miss?: () => Promise<TaskError>;
  fallbacks: Set<string>;
  /** Set for a list that has rows. */
  list?: ListStart;
}

export async function extractFields(fields: Record<string, Field>, context: StepContext): Promise<Reading[]> {
  const { browser, scope, deadline, step } = context;
  if (context.task.state.midList.has(context))
    throw new TaskError(
      'LIST_INCOMPLETE',
      'The list cannot be read again from the middle. Put "retries" on the task, not on this step.',
    );
  const rendered = Object.entries(fields).map(([name, field]) => [name, renderField(field, scope)] as const);
  const readAll = () =>
    retryIfGone(deadline, () =>
      Promise.all(rendered.map(([name, field]) => readField(name, field, context))),
    );
  const sizeOf = (readings: Reading[]) =>
    JSON.stringify(readings.map(({ value }) => value)).replace(/[\d.]+/g, '0').length;
  const waitsForMissing = !step.optional || step.timeout !== undefined;

  let readings = await readAll();
  while (waitsForMissing && readings.some(({ miss }) => miss) && (await deadline.poll())) {
    // What was late may be the first of more, so the page settles again before it is read.
    await browser.tab.settler.beforeRead(deadline);
    readings = await readAll();
  }
  // A fast timer or a socket is not waited for as such, but it may be typing the very text that is read.
  while (browser.tab.settler.tick > 0 && !readings.some(({ miss }) => miss)) {
    await browser.tab.settler.waitForTick(deadline);
    const [before, after] = [readings, await readAll()];
    readings = after;
    if (sizeOf(after) <= sizeOf(before)) break;
    if (deadline.left === 0)
      throw new TaskError('NOT_SETTLED', `What was to be read was still growing after ${deadline}.`);
  }
  if (await loadLazyImages(browser.tab, Object.values(fields), deadline)) readings = await readAll();
  for (const [index, [, field]] of rendered.entries()) {
    const reading = readings[index];
    if (!reading || 'page' in field) continue;
    // A field that must be there fails by itself, and says more.
    if (field.optional && isEmpty(reading.value ?? null)) await requireEmpty(reading.name, field, context);
    if (!reading.list) continue;
    if (Array.isArray(field.next)) context.task.state.midList.add(context);
    reading.value = (await readRest(reading, field, reading.list, context)) ?? reading.value;
  }
  for (const note of readings.flatMap(({ fallbacks }) => [...fallbacks])) context.noteFallback(note);
  return readings;
}

async function readField(name: string, field: Field, context: StepContext): Promise<Reading> {
  const { tab } = context.browser;
  const conversion: Conversion = {
    path: name,
    fallbacks: new Set(),
    page: { url: tab.page.url(), title: await tab.call(context.deadline, 'title') },
    keepSecret: (value) => context.secrets.add(value),
  };
  const { fallbacks } = conversion;
  if ('page' in field) return { name, fallbacks, value: conversion.page[field.page] };
  return { name, fallbacks, ...(await readTarget(field, conversion, context)) };
}

async function readTarget(field: ListField | ValueField, conversion: Conversion, context: StepContext) {
  const { browser, deadline } = context;
  const isList = 'each' in field || field.all === true;
  const search: Search = {
    tab: browser.tab,
    target: withinReply('each' in field ? field.each : (field.from ?? []), browser.tab.reply),
    intent: 'attr' in field && field.attr ? 'attribute' : 'read',
    many: isList,
    deadline,
  };
  const look = await findNow(search);
  const about = (error: TaskError) =>
    new TaskError(error.code, `${conversion.path}: ${error.message}`, { ...error.details, at: field.at });
  if (!look.found) {
    const isAmbiguous = look.entries.some(({ elements }) => elements.length > 1);
    const miss = async () => about(await explainNotFound(search, look));
    if (isAmbiguous) throw await miss();
    // Nothing found on a blank page or an error page is not an empty list.
    const value = isList && !(await whyUnreliable(browser.tab, deadline)) ? [] : undefined;
    return field.optional ? { value: isList ? [] : null } : { value, miss };
  }
  const note = fallbackNote(search.target, look.found);
  if (note) conversion.fallbacks.add(`${conversion.path}: ${note}`);

  const isTable = !isList && 'as' in field && field.as === 'table';
  const facts = isList || isTable ? await factsAbout(look.found.elements, deadline, isTable) : undefined;
  const max = Number(field.max ?? Infinity);
  const matches = isList ? look.found.elements.slice(0, facts?.isNotice ? 0 : max) : look.found.elements;
  let value: Json;
  let table: TableText | undefined;
  let mayBeBlank = field.optional === true;
  if ('each' in field) {
    const records = await readElements(matches, field, deadline);
    value = records.map((raw, index) =>
      convertRecord(raw, field, { ...conversion, path: `${conversion.path}[${index}]` }),
    );
  } else {
    const raws = await readElements(matches, field, deadline);
    const values = raws.map((raw) => convertValue(raw, field, conversion));
    value = isList ? values : (values[0] ?? null);
    table = isTable ? raws[0]?.table : undefined;
    // An empty form field is an answer, where an empty paragraph is one that has not come.
    mayBeBlank ||= raws.length > 0 && raws.every(({ isField }) => isField);
  }
  const rows = Array.isArray(value) ? value.slice(0, max) : undefined;
  const { winner } = look.found;
  const list: ListStart | undefined =
    facts && rows?.length && !table?.isOneRecord
      ? {
          found: search.target.slice(winner, winner + 1),
          count: rows.length,
          isVirtual: facts.isVirtual,
          header: table?.header,
        }
      : undefined;
  if (mayBeBlank || !isEmpty(value)) return { value: rows ?? value, list };
  const why =
    'pattern' in field && field.pattern
      ? `its text is blank or does not fit /${field.pattern}/`
      : 'there is nothing in it';
  const message = `The target is there, but ${why}. Add "optional: true" if that is right.`;
  return { value, miss: async () => about(new TaskError('BAD_VALUE', message)) };
}

/** The field with its values filled in, at every depth. */
function renderField(field: Field, scope: Scope): Field {
  if ('page' in field) return field;
  const max = field.max && String(wholeNumber(field.max, scope));
  const next = Array.isArray(field.next) ? renderTarget(field.next, scope) : field.next;
  if ('each' in field) {
    const fields = Object.entries(field.fields).map(([name, inner]) => [name, renderField(inner, scope)]);
    return { ...field, max, next, each: renderTarget(field.each, scope), fields: Object.fromEntries(fields) };
  }
  return {
    ...field,
    max,
    next,
    from: field.from && renderTarget(field.from, scope),
    attr: field.attr && scope.text(field.attr),
    pattern: field.pattern && renderPattern(field.pattern, scope),
  };
}
