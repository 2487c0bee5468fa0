// Makes lists of checks: again and again on the page, once on data, and last of all with the model.

import { retryIfGone } from '../browser/page/errors.js';
import { whyUnreliable } from '../browser/settling/page-health.js';
import { notSettled } from '../browser/settling/settler.js';
import { TaskError } from '../core/errors.js';
import { failedRead } from '../core/requests/wording.js';
import type { CheckResult } from '../core/results.js';
import { formatPosition } from '../core/source.js';
import type { Check } from '../core/step.js';
import { clip } from '../core/text.js';
import type { CheckContext, Observation } from './definition.js';
import { checkDefinition } from './index.js';

export interface CheckOutcome {
  check: Check;
  result: CheckResult;
  /** Why it does not hold, or could not be made. */
  error?: TaskError;
  fallback?: string;
}

const readerOf = (check: Check) => checkDefinition(check).reads;
const allHold = (made: CheckOutcome[]) => made.every(({ error }) => !error);
/** No further look can help after these. */
const isFinal = ({ error }: CheckOutcome) =>
  error !== undefined && error.status === 'error' && error.code !== 'NOT_SETTLED';

export function readsPage(checks: Check[]): boolean {
  return checks.some((check) => readerOf(check) !== 'data');
}

export function readsOnlyPage(checks: Check[]): boolean {
  return checks.every((check) => readerOf(check) === 'page');
}

export function labelOf(checks: Check[]): string {
  return checks.map((check) => checkDefinition(check).label(check.args)).join(', ');
}

/** Something's not being there counts only on a page that has settled and is fit to show it. */
async function observeSoundly(check: Check, context: CheckContext): Promise<Observation> {
  const { browser, deadline } = context;
  const observe = () => checkDefinition(check).observe(check.args, context);
  const first = await observe();
  if (!first.holds || !first.restsOnAbsence) return first;

  const work = await browser.tab.settler.unfinished(deadline);
  const unsettled = notSettled(work, deadline);
  if (unsettled) throw unsettled;
  if (work.length > 0 && deadline.left > 0) throw new TaskError('NOT_SETTLED', 'The page is still at work.');
  const doubt = await whyUnreliable(browser.tab, deadline);
  // The first look may have come just before the page's last change.
  return doubt ? { ...first, holds: false, actual: `${doubt}, which proves nothing` } : observe();
}

async function make(check: Check, context: CheckContext): Promise<CheckOutcome> {
  const { at } = check;
  const name = clip(context.scope.label(labelOf([check])));
  const place = { name, at: formatPosition(at), source: at.source };
  try {
    const { holds, expected, actual, judge, fallback } = await retryIfGone(context.deadline, () =>
      observeSoundly(check, context),
    );
    const result: CheckResult = { ...place, status: holds ? 'passed' : 'failed', expected, actual, judge };
    const message = `${name}: expected ${expected}, found ${actual}`;
    return {
      check,
      result,
      fallback,
      error: holds ? undefined : new TaskError('CHECK_FAILED', message, { at, expected, actual }),
    };
  } catch (thrown) {
    context.deadline.signal.throwIfAborted();
    if (!(thrown instanceof TaskError)) throw thrown;
    const error = new TaskError(thrown.code, `${name}: ${thrown.message}`, { ...thrown.details, at });
    return {
      check,
      error,
      result: {
        ...place,
        status: error.status,
        expected: 'a check that can be made',
        actual: thrown.message,
      },
    };
  }
}

async function makeEach(checks: Check[], context: CheckContext): Promise<CheckOutcome[]> {
  const made: CheckOutcome[] = [];
  for (const check of checks) {
    // A page that has frozen or crashed would keep each further check waiting as long again.
    const broken = made.find(({ error }) => error?.code === 'PAGE_FROZEN' || error?.code === 'BROWSER_ERROR');
    if (broken?.error) throw broken.error;
    made.push(await make(check, context));
  }
  return made;
}

/** The model is paid for final evidence only. */
async function makeWithModel(checks: Check[], context: CheckContext): Promise<CheckOutcome[]> {
  if (checks.length === 0) return [];
  const { browser, deadline } = context;
  const unsettled = await browser.tab.settler.beforeRead(deadline);
  const failed = unsettled ? undefined : await browser.tab.requests.failedRead('reading', deadline);
  const unfit = unsettled ?? (failed && failedRead(failed));
  if (unfit) throw new TaskError(unfit.code, unfit.message, { ...unfit.details, at: checks[0]?.at });
  return makeEach(checks, context);
}

/**
 * Makes every check, and gives the results in their order. Those on the page are made again until
 * all hold in one look. With `thorough` off, the model is not asked once another check has failed.
 */
export async function runChecks(
  checks: Check[],
  context: CheckContext,
  { thorough = false } = {},
): Promise<CheckOutcome[]> {
  const of = (reader: string) => checks.filter((check) => readerOf(check) === reader);
  const onData = await makeEach(of('data'), context);
  for (const check of of('page')) context.browser.tab.askedFor.add(context.scope.label(labelOf([check])));
  let onPage: CheckOutcome[];
  do onPage = await makeEach(of('page'), context);
  while (
    !allHold(onPage) &&
    !onPage.some(isFinal) &&
    (thorough || allHold(onData)) &&
    (await context.deadline.poll())
  );

  const made = [...onData, ...onPage];
  if (thorough || allHold(made)) made.push(...(await makeWithModel(of('model'), context)));
  for (const { fallback } of made) if (fallback) context.noteFallback(fallback);
  return made.sort((a, b) => checks.indexOf(a.check) - checks.indexOf(b.check));
}

/** The error that speaks for them all. A check that failed outranks one that could not be made. */
export function firstError(made: CheckOutcome[]): TaskError | undefined {
  const errors = made.flatMap(({ error }) => error ?? []);
  return errors.find(({ status }) => status === 'failed') ?? errors[0];
}

/** For `if` and `until`: one look, on the settled page. Gives the reason when they do not hold. */
export async function whyNot(checks: Check[], context: CheckContext): Promise<string | undefined> {
  const unsettled = readsPage(checks)
    ? await context.browser.tab.settler.beforeRead(context.deadline)
    : undefined;
  const { browser, scope, judge, noteFallback } = context;
  const once = {
    spec: context.spec,
    browser,
    scope,
    judge,
    noteFallback: noteFallback.bind(context),
    deadline: context.deadline.within(0),
  };
  const error = firstError(await runChecks(checks, once));
  if (!error) return undefined;
  if (unsettled || error.status === 'error') throw unsettled ?? error;
  return error.message;
}
