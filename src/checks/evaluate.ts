// Runs lists of checks: data checks once, page checks with retries, and model checks last.

import { retryIfGone } from '../browser/page/errors.js';
import { whyUnreliable } from '../browser/settling/page-health.js';
import { notSettled } from '../browser/settling/settler.js';
import { TaskError } from '../core/errors.js';
import { failedRead } from '../core/requests/messages.js';
import type { CheckResult } from '../core/results.js';
import { formatPosition } from '../core/source.js';
import type { Check } from '../core/step.js';
import { clip } from '../core/text.js';
import type { CheckContext, Observation } from './definition.js';
import { checkDefinition } from './index.js';

export interface CheckOutcome {
  check: Check;
  result: CheckResult;
  /** Why it failed, or could not be run. */
  error?: TaskError;
  fallback?: string;
  restsOnAbsence?: boolean;
  keepImages?: Observation['keepImages'];
}

const readerOf = (check: Check) => checkDefinition(check).reads;
const allHold = (outcomes: CheckOutcome[]) => outcomes.every(({ error }) => !error);
/** A retry cannot help after these errors. */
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

/** Absence counts only on a page that has settled and is healthy. */
async function observeReliably(check: Check, context: CheckContext): Promise<Observation> {
  const { browser, deadline } = context;
  const observe = () => checkDefinition(check).observe(check.args, context);
  const first = await observe();
  if (!first.holds || !first.restsOnAbsence) return first;

  const work = await browser.tab.settler.unfinished(deadline);
  const unsettled = notSettled(work, deadline);
  if (unsettled) throw unsettled;
  if (work.length > 0 && deadline.left > 0) throw new TaskError('NOT_SETTLED', 'The page is still busy.');
  const doubt = await whyUnreliable(browser.tab, deadline);
  // The first attempt may have come just before the page's last change.
  return doubt ? { ...first, holds: false, actual: `${doubt}, which proves nothing` } : observe();
}

async function runCheck(check: Check, context: CheckContext): Promise<CheckOutcome> {
  const { at } = check;
  const name = clip(context.scope.label(labelOf([check])));
  const place = { name, at: formatPosition(at), source: at.source };
  try {
    const seen = await retryIfGone(context.deadline, () => observeReliably(check, context));
    const { holds, expected, actual, judge, fallback, keepImages, isNewBaseline } = seen;
    const message = `${name}: expected ${expected}, found ${actual}`;
    const code = seen.cannotTell ? 'CHECK_ERROR' : 'CHECK_FAILED';
    const error = holds ? undefined : new TaskError(code, message, { at, expected, actual });
    const result: CheckResult = {
      ...place,
      status: error?.status ?? 'passed',
      expected,
      actual,
      judge,
      isNewBaseline,
    };
    return { check, result, fallback, error, keepImages, restsOnAbsence: seen.restsOnAbsence };
  } catch (thrown) {
    context.deadline.signal.throwIfAborted();
    if (!(thrown instanceof TaskError)) throw thrown;
    const error = new TaskError(thrown.code, `${name}: ${thrown.message}`, { ...thrown.details, at });
    const expected = 'a check that can be made';
    return { check, error, result: { ...place, status: error.status, expected, actual: thrown.message } };
  }
}

async function runEach(checks: Check[], context: CheckContext): Promise<CheckOutcome[]> {
  const outcomes: CheckOutcome[] = [];
  for (const check of checks) {
    // A page that has frozen or crashed would keep each further check waiting as long again.
    const broken = outcomes.find(
      ({ error }) => error?.code === 'PAGE_FROZEN' || error?.code === 'BROWSER_ERROR',
    );
    if (broken?.error) throw broken.error;
    outcomes.push(await runCheck(check, context));
  }
  return outcomes;
}

/** Model calls cost money, so the page must have settled first. */
async function runModelChecks(checks: Check[], context: CheckContext): Promise<CheckOutcome[]> {
  if (checks.length === 0) return [];
  const { browser, deadline } = context;
  const unsettled = await browser.tab.settler.beforeRead(deadline);
  const failed = unsettled ? undefined : await browser.tab.requests.failedRead('reading', deadline);
  const unfit = unsettled ?? (failed && failedRead(failed));
  if (unfit) throw new TaskError(unfit.code, unfit.message, { ...unfit.details, at: checks[0]?.at });
  return runEach(checks, context);
}

/**
 * Runs every check, and gives the results in their order. Page checks are retried until
 * all pass in one attempt. With `thorough` off, the model is not asked once another check has failed.
 */
export async function runChecks(
  checks: Check[],
  context: CheckContext,
  { thorough = false } = {},
): Promise<CheckOutcome[]> {
  const of = (reader: string) => checks.filter((check) => readerOf(check) === reader);
  const onData = await runEach(of('data'), context);
  for (const check of of('page')) context.browser.tab.askedFor.add(context.scope.label(labelOf([check])));
  let onPage: CheckOutcome[];
  do onPage = await runEach(of('page'), context);
  while (
    !allHold(onPage) &&
    !onPage.some(isFinal) &&
    (thorough || allHold(onData)) &&
    (await context.deadline.poll())
  );

  const outcomes = [...onData, ...onPage];
  if (thorough || allHold(outcomes)) outcomes.push(...(await runModelChecks(of('model'), context)));
  for (const { fallback } of outcomes) if (fallback) context.noteFallback(fallback);
  for (const { result, keepImages } of outcomes)
    if (keepImages && context.report) result.images = await keepImages();
  return outcomes.sort((a, b) => checks.indexOf(a.check) - checks.indexOf(b.check));
}

/** The error to report. A check that failed comes before one that could not be run. */
export function firstError(outcomes: CheckOutcome[]): TaskError | undefined {
  const errors = outcomes.flatMap(({ error }) => error ?? []);
  return errors.find(({ status }) => status === 'failed') ?? errors[0];
}

/** For `if` and `until`: one attempt, on the settled page. Gives the reason when they do not hold. */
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
