import { type Baseline, review, takeBaseline } from '../checks/review.js';
import { TaskError } from '../core/errors.js';
import { stepKey } from '../lock/index.js';
import type { RunningStep } from './step-context.js';

/** Decides whether the model reviews a step, and fails the step for its no. */
export class StepReview {
  private constructor(
    private readonly context: RunningStep,
    private readonly before: Baseline,
  ) {}

  /** Reads the page before the step acts, if the step needs a review. */
  static async begin(context: RunningStep): Promise<StepReview | undefined> {
    const { step, verb, record, task } = context;
    const { settings, lock, judge, spec } = task;
    const key = stepKey(spec, step);
    if (record.result.via === 'fallback' || record.result.via === 'healed') lock.forgetVerified(key);
    // A fill is read back, and reviewed with the click that follows it.
    if (record.isModelsChoice) task.state.unreviewed.add(record.result.name);
    const followsModel = verb.effect === 'submits' && task.state.unreviewed.size > 0;
    // The planner reviews its own steps.
    const isNew = verb.effect === 'submits' && !step.expect && !step.planned && !lock.isVerified(key);
    const asks =
      followsModel ||
      settings.verify === 'all' ||
      (settings.verify === 'new' && isNew && judge.hasModel && !settings.frozen);
    return asks ? new StepReview(context, await takeBaseline(context)) : undefined;
  }

  async finish(): Promise<void> {
    const { step, spec, verb, task, record } = this.context;
    const { name, via } = record.result;
    const steps = [...task.state.unreviewed.add(name)];
    task.state.unreviewed.clear();
    const result = await review(steps, this.before, step.at, this.context);
    record.addChecks([result]);
    const { status, expected, actual } = result;
    if (status === 'failed')
      throw new TaskError('CHECK_FAILED', `The model judged that "${name}" did not work: ${actual}`, {
        expected,
        actual,
      });
    if (via !== 'fallback' && !step.planned)
      task.lock.noteVerified(stepKey(spec, step), step.name ?? verb.label(step.args));
  }
}
