// `extract` lets an empty value through only for a check to judge. Once that check is gone, the step would have failed.
import { argsOf } from '../audit/spec-analysis.js';
import { checkDefinition } from '../checks/index.js';
import { isEmpty } from '../checks/values.js';
import { TaskError } from '../core/errors.js';
import type { CheckResult, StepResult } from '../core/results.js';
import { MASK } from '../core/secrets/redactor.js';
import type { Position } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import type { Moment } from './moments.js';

/** A field that no check judges, and that was empty or is not known. */
export interface Doubt {
  step: StepResult;
  at: Position;
  name: string;
  isKnown: boolean;
}

export function emptyValuesAt({ step, state, scope }: Moment, { accept }: Spec): Doubt[] {
  const { expect = [], at } = state.step;
  const isCovered = (name: string) =>
    [...accept, ...expect].some((check) => checkDefinition(check).covers?.(check.args, name));
  return Object.entries(argsOf(state.step).extract ?? {}).flatMap(([name, field]) => {
    const value = scope ? scope.data[name] : MASK;
    const isDoubtful =
      (value === MASK || isEmpty(value)) && !('page' in field) && !field.optional && !isCovered(name);
    return isDoubtful ? { step, at, name, isKnown: value !== MASK } : [];
  });
}

/** `dropped` are the checks that the run made, and the spec no longer has. */
export function firstMiss(
  doubts: Doubt[],
  dropped: CheckResult[],
): { step: StepResult; error: TaskError } | undefined {
  const wasJudged = ({ name }: Doubt) =>
    dropped.some((check) => `${check.name} ${check.source}`.includes(name));
  const doubt = doubts.find(({ isKnown }) => isKnown) ?? doubts.find(wasJudged);
  if (!doubt) return undefined;
  const { step, at, name, isKnown } = doubt;
  const error = isKnown
    ? new TaskError('BAD_VALUE', `${name} is empty, and no check allows that any more.`, { at })
    : new TaskError(
        'CHECK_ERROR',
        `It cannot be judged: ${name} may have been empty, and the run did not keep it.`,
        { at },
      );
  return { step, error };
}
