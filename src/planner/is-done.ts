// Whether a sentence has been done. The planner's own claim is never trusted here.

import type { CheckContext } from '../checks/definition.js';
import { firstError, labelOf, readsOnlyPage, runChecks } from '../checks/evaluate.js';
import { progressEvidence } from '../checks/evidence.js';
import { describeVerdict, goalCheck } from '../checks/verify.js';
import type { Check } from '../core/step.js';
import { isBlank } from '../core/text.js';
import { holds } from '../model/index.js';
import type { PlanRunner } from './plan-runner.js';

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

export async function whyNotMet(checks: Check[], runner: PlanRunner): Promise<string | undefined> {
  const error = firstError(await runChecks(checks, checkContext(runner)));
  if (error?.status === 'error') throw error;
  return error?.message;
}

export async function whyNotDone(runner: PlanRunner, isGoal: boolean): Promise<string | undefined> {
  const { spec, step, judge } = runner.context;
  const early = earlyChecks(runner, isGoal);
  if (early.length > 0) return whyNotMet(early, runner);
  // This is the same question that ends the task, and its verdict is used again there.
  if (isGoal && spec.goal && spec.accept.length === 0 && spec.steps.at(-1) === step)
    return whyNotMet([goalCheck(spec.goal)], runner);

  const context = checkContext(runner);
  await context.browser.tab.settler.beforeRead(context.deadline);
  const evidence = (await progressEvidence(runner.start, runner.sentence.text, context)).filter(
    ({ text }) => !isBlank(text),
  );
  if (evidence.length === 0) return 'Nothing on the page has changed.';
  const question = { kind: 'goal', claim: runner.sentence.text, evidence } as const;
  const verdict = await judge.ask(question);
  // A dialog that was closed leaves nothing to quote, so steps that were each verified may stand in for a quote.
  const isDone = holds(verdict, {}) || (verdict.answer !== 'no' && runner.kept.length > 0);
  // What is still to be extracted is no part of the page, and the criteria will judge it.
  const hasCriteria = isGoal && spec.steps.at(-2) === step;
  return isDone || (hasCriteria && verdict.answer !== 'no')
    ? undefined
    : `The judge gave ${describeVerdict(verdict)}.`;
}
