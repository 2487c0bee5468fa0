// Judges one stored task by its spec's present checks.
import { type CheckOutcome, firstError } from '../checks/evaluate.js';
import { TaskError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { CheckResult, Failure, StepResult, TaskResult } from '../core/results.js';
import { formatPosition } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import type { Check } from '../core/step.js';
import { clip } from '../core/text.js';
import type { Scope } from '../core/values/scope.js';
import { compile, type State, walk } from '../machine/compile.js';
import { toFailure } from '../machine/step-record.js';
import { failingStep, hasFailed } from '../report/wording.js';
import { checkKey, checksOf, judgedStates } from '../run/folder/check-record.js';
import { type Doubt, emptyValuesAt, firstMiss } from './empty-values.js';
import { judgeCheck, keptOutcome } from './judge-check.js';
import { momentsOf } from './moments.js';
import { outcomesOf, type Rechecked } from './stored-outcomes.js';
import { UnknownValues } from './unknown-values.js';

type Keyed = { check: Check; key: string };

const UNSOUND =
  'It cannot be judged: its checks hold now, but the run ended it without confirming its writes and its page.';
const UNCHECKED =
  'No check is left among the steps that ran, so nothing shows that the job was done. Add "accept".';

export class TaskJudge {
  private readonly states: Map<string, State>;
  private readonly checks: Map<string, Keyed[]>;
  private readonly failIf: Keyed[];
  private readonly unknown: UnknownValues;

  /** `keys` are those of the checks that the run had. */
  constructor(
    private readonly spec: Spec,
    private readonly keys: Record<string, string[]>,
  ) {
    const { states, cleanup } = compile(spec);
    const keyed = (checks: Check[]) => checks.map((check) => ({ check, key: checkKey(check, spec) }));
    this.states = new Map(walk([...states, ...cleanup]).map(({ state }) => [state.id, state]));
    this.checks = new Map(judgedStates(states).map((state) => [state.id, keyed(checksOf(state, spec))]));
    this.failIf = keyed(spec.failIf);
    this.unknown = new UnknownValues(spec);
  }

  /** Undefined for a task that stays as it was. */
  async judge(before: Rechecked): Promise<Rechecked | undefined> {
    const asRun = outcomesOf(before, this.keys);
    if (!asRun || !(before.asRun || this.cameToItsEnd(before))) return undefined;
    const { spec } = this;
    const steps = this.withAccept(before.steps);
    const places = new Map(steps.map((step, index) => [step, index]));
    const now: JsonObject = {};
    const task = this.unknown.scopeOf(before, now);
    const newFailIf = this.failIf.filter(({ key }) => !asRun.cleared.includes(`failIf ${key}`));
    const errors: TaskError[] = [];
    const doubts: Doubt[] = [];
    const dropped: CheckResult[] = [];
    let hasChecked = false;

    for (const moment of momentsOf(steps, this.states, { scope: task, now, stored: before.data })) {
      const { step, state, scope } = moment;
      if (step.id.startsWith('finally.')) continue;
      const [place = 0, checks] = [places.get(step), this.checks.get(step.id)];
      const isJudged = checks && step.status !== 'skipped';
      const made = asRun.made[place] ?? {};
      const outcomes: CheckOutcome[] = [];
      for (const { check, key } of isJudged ? checks : []) {
        if (made[key]) outcomes.push(keptOutcome(check, made[key]));
        else if (step.id !== 'accept' || !asRun.cleared.includes(key))
          outcomes.push(await this.judgeNew(check, scope, before));
      }
      const error = firstError(outcomes);
      const failIf = await this.failIfError(newFailIf, task, before);
      errors.push(...[error, failIf].filter((each) => each !== undefined));
      if (!isJudged) continue;

      const results = [...(asRun.others[place] ?? []), ...outcomes.map(({ result }) => result)];
      step.checks = results.length > 0 ? results : undefined;
      step.at = formatPosition(state.step.at);
      if (state.step.verb === 'expect') step.name = clip((scope ?? task).label(state.name));
      end(step, error);
      hasChecked ||= outcomes.some(({ check }) => check.at.file === spec.at.file);
      for (const [key, old] of Object.entries(made))
        if (!checks.some((each) => each.key === key)) dropped.push(old);
      doubts.push(...emptyValuesAt(moment, spec));
    }

    if (dropped.length > 0 && errors.length === 0) {
      const miss = firstMiss(doubts, dropped);
      if (miss) {
        end(miss.step, miss.error);
        errors.push(miss.error);
      }
      if (!hasChecked) errors.push(new TaskError('CHECK_ERROR', UNCHECKED, { at: spec.at }));
    }
    if (!asRun.isSound) errors.push(new TaskError('CHECK_ERROR', UNSOUND, { at: spec.at }));
    const error = errors.find(({ status }) => status === 'failed') ?? errors[0];
    return {
      ...before,
      status: error?.status ?? 'passed',
      error: error && failureOf(error, before),
      failedOnlyChecks: undefined,
      output: spec.output?.map(({ from, file }) => ({ from, file: task.label(file) })),
      outline: before.outline.map((entry) => ({
        ...entry,
        name: this.states.get(entry.id)?.name ?? entry.name,
      })),
      steps,
      asRun,
    };
  }

  /** All its steps ran, and if it failed, then on checks that are judged again here. */
  private cameToItsEnd(result: TaskResult): boolean {
    if (result.status === 'passed') return true;
    const { id = '', checks = [] } = failingStep(result) ?? {};
    const isLast = id === 'accept' || id === String(this.spec.steps.length);
    return isLast && this.checks.has(id) && checks.some(hasFailed);
  }

  /** Copies of the steps. A task that failed its last step's checks never came to `accept`. */
  private withAccept(stored: StepResult[]): StepResult[] {
    const steps = stored.map((step) => ({ ...step }));
    if (steps.some(({ id }) => id === 'accept')) return steps;
    const cleanup = steps.findIndex(({ id }) => id.startsWith('finally.'));
    const accept: StepResult = {
      id: 'accept',
      name: 'accept',
      status: 'passed',
      ms: 0,
      via: 'spec',
      depth: 0,
      at: '',
      phases: [],
    };
    return steps.toSpliced(cleanup < 0 ? steps.length : cleanup, 0, accept);
  }

  private judgeNew(check: Check, scope: Scope | undefined, result: TaskResult): Promise<CheckOutcome> {
    return judgeCheck(check, scope && !this.unknown.areReadBy(check, scope, result) ? scope : undefined);
  }

  /** A run looks at `failIf` after every step, so a value that was later replaced counts too. */
  private async failIfError(checks: Keyed[], scope: Scope, task: TaskResult): Promise<TaskError | undefined> {
    let doubt: TaskError | undefined;
    for (const { check } of checks) {
      const { error, result } = await this.judgeNew(check, scope, task);
      const { name, actual } = result;
      if (!error)
        return new TaskError('CHECK_FAILED', `failIf ${name}: found ${actual}`, {
          at: check.at,
          expected: `not: ${name}`,
          actual,
        });
      if (error.status === 'error')
        doubt ??= new TaskError(error.code, `failIf ${error.message}`, error.details);
    }
    return doubt;
  }
}

/** A check that fails as it did keeps its message, which may name the cause. */
function failureOf(error: TaskError, { error: old, status }: TaskResult): Failure {
  const failure = toFailure(error);
  const { expected, actual, at, source } = failure;
  const isSame =
    status === error.status &&
    actual &&
    old?.message.endsWith(actual) &&
    (old.expected ?? expected) === expected;
  return old && isSame ? { ...old, at, source } : failure;
}

function end(step: StepResult, error: TaskError | undefined): void {
  step.status = error?.status ?? 'passed';
  step.error = error && toFailure(error);
}
