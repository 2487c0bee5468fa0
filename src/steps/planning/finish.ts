// Whether a sentence has been done. The planner's own word is never asked for here.

import type { CheckContext } from '../../checks/definition.js';
import { firstError, labelOf, makeChecks, readsOnlyPage } from '../../checks/evaluate.js';
import { progressEvidence } from '../../checks/evidence.js';
import { describeVerdict, goalCheck } from '../../checks/verify.js';
import type { Check } from '../../core/spec.js';
import { isBlank } from '../../core/text.js';
import { holds } from '../../model/index.js';
import type { Trail } from './trail.js';

/** The spec's own checks on the page, which cost nothing to try early. */
export function earlyChecks({ context: { spec, step } }: Trail, isGoal: boolean): Check[] {
  const written = isGoal ? spec.accept : (step.expect ?? []);
  return written.filter(
    (check) => readsOnlyPage([check]) && !/\$\{\s*data/.test(labelOf([check]) + JSON.stringify(check.args)),
  );
}

function lookingAfresh(trail: Trail): CheckContext {
  const { spec, visit, scope, judge } = trail.context;
  return { spec, visit, scope, judge, deadline: trail.freshDeadline(), noteFallback() {} };
}

export async function whyNotMet(checks: Check[], trail: Trail): Promise<string | undefined> {
  const error = firstError(await makeChecks(checks, lookingAfresh(trail)));
  if (error?.status === 'error') throw error;
  return error?.message;
}

export async function whyNotDone(trail: Trail, isGoal: boolean): Promise<string | undefined> {
  const { spec, judge } = trail.context;
  const early = earlyChecks(trail, isGoal);
  if (early.length > 0) return whyNotMet(early, trail);
  // This is the very question that ends the task, and its verdict is used again there.
  if (isGoal && spec.goal && spec.accept.length === 0 && spec.steps.at(-1)?.verb === 'do')
    return whyNotMet([goalCheck(spec.goal)], trail);

  const context = lookingAfresh(trail);
  await context.visit.tab.settler.beforeRead(context.deadline);
  const evidence = (await progressEvidence(trail.start, trail.sentence.text, context)).filter(
    ({ text }) => !isBlank(text),
  );
  if (evidence.length === 0) return 'Nothing on the page has changed.';
  const question = { kind: 'goal', claim: trail.sentence.text, evidence } as const;
  const verdict = await judge.ask(question);
  // A dialog that was closed leaves nothing to quote, so steps that were each verified may stand in for a quote.
  const isDone = holds(verdict, {}) || (verdict.answer !== 'no' && trail.kept.length > 0);
  // What is still to be extracted is no part of the page, and the criteria will judge it.
  const hasCriteria = isGoal && spec.steps.at(-1)?.verb === 'extract';
  return isDone || (hasCriteria && verdict.answer !== 'no')
    ? undefined
    : `The judge gave ${describeVerdict(verdict)}.`;
}
