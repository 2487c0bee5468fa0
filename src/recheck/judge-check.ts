// Judges one new or changed check on stored data.
import { citationsIn, readsData } from '../audit/data-checks.js';
import type { CheckContext } from '../checks/definition.js';
import { type CheckOutcome, labelOf, runChecks } from '../checks/evaluate.js';
import { checkDefinition } from '../checks/index.js';
import { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { CheckResult } from '../core/results.js';
import { formatPosition } from '../core/source.js';
import type { Check } from '../core/step.js';
import { clip } from '../core/text.js';
import type { Scope } from '../core/values/scope.js';

const NEVER_ABORTED = new AbortController().signal;
const NOT_KEPT = 'it reads a value that is masked, or that the run did not keep';
const notMade = (need: string) => `it needs ${need}, and the run did not make this very check`;

/** `scope` is undefined if the check may read what is not known. */
export async function judgeCheck(check: Check, scope: Scope | undefined): Promise<CheckOutcome> {
  if (!readsData(check))
    return unjudged(check, notMade(checkDefinition(check).reads === 'model' ? 'a model' : 'the page'));
  if (!scope) return unjudged(check, NOT_KEPT);
  const { reachable, supported, ...offline } = citationsIn(check) ?? {};
  const isOnline = reachable || supported;
  const context = { scope, deadline: new Deadline(0, NEVER_ABORTED) } as CheckContext;
  const [outcome] = await runChecks([isOnline ? { ...check, args: { citations: offline } } : check], context);
  return outcome && (outcome.error || !isOnline)
    ? outcome
    : unjudged(check, notMade('its sources to be loaded'));
}

/** A stored outcome, at the line that the check has now. */
export function keptOutcome(check: Check, stored: CheckResult): CheckOutcome {
  const { at } = check;
  const { name, status, expected, actual } = stored;
  const result = { ...stored, at: formatPosition(at), source: at.source };
  if (status === 'passed') return { check, result };
  const code = status === 'failed' ? 'CHECK_FAILED' : 'CHECK_ERROR';
  return {
    check,
    result,
    error: new TaskError(code, `${name}: expected ${expected}, found ${actual}`, { at, expected, actual }),
  };
}

function unjudged(check: Check, why: string): CheckOutcome {
  const { at } = check;
  const name = clip(labelOf([check]));
  const [expected, actual] = ['a check that can be made on stored data', `that it cannot be judged: ${why}`];
  return keptOutcome(check, {
    name,
    status: 'error',
    expected,
    actual,
    at: formatPosition(at),
    source: at.source,
  });
}
