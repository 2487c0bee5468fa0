// What a result says about each check that its task made.
import type { CheckResult, StepResult, TaskResult } from '../core/results.js';
import { failingStep, hasFailed } from '../report/wording.js';
import { asksModel } from '../run/folder/check-record.js';

export interface Outcomes {
  /** By the step's place in `steps`, and the check's key. */
  made: Record<string, Record<string, CheckResult>>;
  /** The keys of checks that let it pass and leave no result: `failIf`, and a goal with no model to judge it. */
  cleared: string[];
  /** Its steps, writes and clean-up are known to have been fine. */
  isSound: boolean;
}

/** A result whose checks were edited keeps what its run saw, so that taking an edit back loses nothing. */
export type Rechecked = TaskResult & { asRun?: Outcomes & { others: Record<string, CheckResult[]> } };

const isReview = ({ name }: CheckResult) => name === 'model review';

/** Undefined for a task that did not come to its last checks, or failed for something else too. */
export function outcomesOf(result: Rechecked, keys: Record<string, string[]>): Rechecked['asRun'] {
  if (result.asRun) return result.asRun;
  const isSound = result.status === 'passed' || result.failedOnlyChecks === true;
  if (!isSound && !failedAtAccept(result)) return undefined;
  const accept = result.steps.find(({ id }) => id === 'accept');
  // The model is asked about `failIf` only after a step that passed.
  const failIf = (keys.failIf ?? []).filter((key) => accept || !asksModel(key));
  const unasked = accept?.status === 'passed' && !accept.checks ? (keys.accept ?? []) : [];
  const cleared = [...failIf.map((key) => `failIf ${key}`), ...unasked];
  const outcomes: Rechecked['asRun'] = { made: {}, others: {}, cleared, isSound };
  for (const [index, step] of result.steps.entries()) {
    const [made, others] = splitChecks(step, keys[step.id] ?? []);
    // A baseline that a failed task took has been compared with nothing.
    const counting = made.filter(([, check]) => !check.isNewBaseline || result.status === 'passed');
    if (counting.length > 0) outcomes.made[index] = Object.fromEntries(counting);
    if (others.length > 0) outcomes.others[index] = others;
  }
  return outcomes;
}

function failedAtAccept(result: TaskResult): boolean {
  const { error, steps } = result;
  const step = failingStep(result);
  return (
    step?.id === 'accept' &&
    steps.filter(hasFailed).length === 1 &&
    (error?.code === 'CHECK_FAILED' || error?.code === 'CHECK_ERROR') &&
    step.checks?.some((check) => hasFailed(check) && check.at === error.at) === true
  );
}

/** Goes by order, because lines may have moved during a run that was resumed. The checks of a `wait` come first. */
function splitChecks(
  { id, status, checks = [] }: StepResult,
  keys: string[],
): [[string, CheckResult][], CheckResult[]] {
  // Only `accept` still asks the model once a check has failed.
  const made = status === 'passed' || id === 'accept' ? keys : keys.filter((key) => !asksModel(key));
  const written = checks.filter((check) => !isReview(check));
  const own = written.length < made.length ? [] : written.slice(written.length - made.length);
  return [
    own.map((check, index) => [made[index] as string, check]),
    checks.filter((check) => !own.includes(check)),
  ];
}
