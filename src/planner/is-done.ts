// Whether a sentence has been done. The planner's own claim is never trusted here.

import type { CheckContext } from '../checks/definition.js';
import { type CheckOutcome, firstError, labelOf, readsOnlyPage, runChecks } from '../checks/evaluate.js';
import { progressEvidence } from '../checks/evidence.js';
import { review } from '../checks/review.js';
import { describeVerdict, goalCheck } from '../checks/verify.js';
import type { TaskError } from '../core/errors.js';
import { describeWrites } from '../core/requests/messages.js';
import type { Check } from '../core/step.js';
import { isBlank } from '../core/text.js';
import { holds } from '../model/index.js';
import type { PlanRunner } from './plan-runner.js';
import { readPageState } from './repeat-guard.js';

/** The spec's own checks on the page, which cost nothing to try early. */
export function earlyChecks({ context: { spec, step } }: PlanRunner, isGoal: boolean): Check[] {
  const written = isGoal ? spec.accept : (step.expect ?? []);
  return written.filter(
    (check) => readsOnlyPage([check]) && !/\$\{\s*data/.test(labelOf([check]) + JSON.stringify(check.args)),
  );
}

function checkContext(runner: PlanRunner): CheckContext {
  const { spec, browser, scope, judge } = runner.context;
  return { spec, browser, scope, judge, deadline: runner.newDeadline(), noteFallback() {} };
}

function hold(outcomes: CheckOutcome[], runner: PlanRunner): Promise<void> {
  const older = runner.unreviewed?.before.lines ?? [];
  return runner.context.task.state.heldChecks.keep(outcomes, older, checkContext(runner));
}

/** Looks as the task's last check does. What holds stays held until the next step. */
export async function whyNotMet(checks: Check[], runner: PlanRunner): Promise<string | undefined> {
  if (checks.length === 0) return undefined;
  const { context } = runner;
  const { heldChecks } = context.task.state;
  const unready = await settleForVerdict(runner);
  const outcomes = await heldChecks.run(checks, checkContext(runner));
  const error = firstError(outcomes);
  if (error?.status === 'error') throw error;
  if (!error && !unready) await hold(outcomes, runner);
  return error?.message;
}

async function settleForVerdict(runner: PlanRunner): Promise<TaskError | undefined> {
  const { context } = runner;
  context.clock.restart();
  return (await context.writesAnswered()) ?? context.browser.tab.settler.beforeVerdict(runner.newDeadline());
}

/** The model may learn that it has finished only from its next look, so the checks are tried before that. */
export async function tryEarlyChecks(runner: PlanRunner, isGoal: boolean): Promise<void> {
  const checks = earlyChecks(runner, isGoal);
  const context = checkContext(runner);
  const once = () => runChecks(checks, { ...context, deadline: runner.newDeadline().within(0) });
  if (checks.length === 0 || firstError(await once()) || (await settleForVerdict(runner))) return;
  await hold(await once(), runner);
}

/** Undefined once the sentence is done. */
export async function whyNotDone(runner: PlanRunner, isGoal: boolean): Promise<string | undefined> {
  const { asks, objection, context } = runner;
  if (!runner.hasActed && (asks.has('change') || asks.has('both')))
    return 'The task asks for a change, and no step has been done.';
  if (runner.dispute) return runner.dispute.why;
  if (lacksResult(runner)) return 'The task asks for data, and none has been read.';

  const early = earlyChecks(runner, isGoal);
  const unmet = await whyNotMet(early, runner);
  if (unmet) return unmet;
  // A judge that is asked often enough says yes in the end.
  const { whole: page } = await readPageState(context.browser.tab, runner.newDeadline());
  const state = page + JSON.stringify(context.scope.data);
  if (objection?.page === state) return objection.why;
  const why = await (early.length > 0 ? whyStepsFailed(runner) : whyGoalUnmet(runner, isGoal));
  runner.objection = why === undefined ? undefined : { why, page: state };
  return why;
}

export function lacksResult({ asks, result }: PlanRunner): boolean {
  return (
    result !== undefined && !result.isRead && (result.isRequired || asks.has('data') || asks.has('both'))
  );
}

/** No call follows the last steps to review them, so they get one of their own. */
async function whyStepsFailed(runner: PlanRunner): Promise<string | undefined> {
  const { unreviewed, objection, context } = runner;
  if (!unreviewed || !(unreviewed.submits || objection)) return undefined;
  const result = await review(unreviewed.steps, unreviewed.before, context.step.at, checkContext(runner));
  if (result.status === 'failed') return `The judge of its last steps gave ${result.actual}`;
  context.report.addChecks([{ result }]);
  return undefined;
}

async function whyGoalUnmet(runner: PlanRunner, isGoal: boolean): Promise<string | undefined> {
  const { spec, step, judge, browser } = runner.context;
  // This is the same question that ends the task, and its verdict is used again there.
  if (isGoal && spec.goal && spec.accept.length === 0 && spec.steps.at(-1) === step)
    return whyNotMet([goalCheck(spec.goal)], runner);

  const context = checkContext(runner);
  await browser.tab.settler.beforeRead(context.deadline);
  const evidence = (await progressEvidence(runner.start, runner.sentence.text, context)).filter(
    ({ text }) => !isBlank(text),
  );
  // What is still to be extracted is no part of the page, and the criteria will judge it.
  const hasCriteria = isGoal && spec.steps.at(-2) === step;
  if (evidence.length === 0) return 'Nothing on the page has changed.';
  const writes = describeWrites(browser.requests);
  const verdict = await judge.ask({ kind: 'goal', claim: runner.sentence.text, evidence, writes });
  // A dialog that was closed leaves nothing to quote, so steps that were each verified may stand in for a quote.
  const isDone =
    holds(verdict, {}) || (verdict.answer !== 'no' && (runner.kept.steps.length > 0 || hasCriteria));
  return isDone ? undefined : `The judge gave ${describeVerdict(verdict)}.`;
}
