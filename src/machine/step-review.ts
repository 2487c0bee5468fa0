import { retryIfGone } from '../browser/page/errors.js';
import { changes, pageLines } from '../checks/evidence.js';
import { describeVerdict } from '../checks/verify.js';
import { TaskError } from '../core/errors.js';
import { formatPosition } from '../core/source.js';
import { stepKey } from '../lock/index.js';
import { refutes } from '../model/index.js';
import type { RunningStep } from './step-context.js';

const MAX_CHARACTERS = 3000;

/** The model's opinion of a step that no check of the spec's covers, from what the step changed. */
export class StepReview {
  private constructor(
    private readonly context: RunningStep,
    private readonly before: string[],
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
    const isNew = verb.effect === 'submits' && !step.expect && !lock.isVerified(key);
    const asks =
      followsModel ||
      settings.verify === 'all' ||
      (settings.verify === 'new' && isNew && judge.hasModel && !settings.frozen);
    return asks ? new StepReview(context, await pageLines(context)) : undefined;
  }

  /** Only a no that quotes the page fails the step: nobody asked for this check, so doubt is not enough. */
  async finish(): Promise<void> {
    const { context } = this;
    const { step, deadline, task, record } = context;
    const { name } = record.result;
    await context.browser.tab.settler.beforeRead(deadline.within(deadline.left / 2));
    const after = await retryIfGone(deadline, () => pageLines(context));
    const evidence = changes(this.before, after, MAX_CHARACTERS);
    const claim = [...task.state.unreviewed.add(name)].join(', then ');
    task.state.unreviewed.clear();
    // With nothing to quote, no verdict could count.
    if (step.planned && evidence.every(({ text }) => text === '')) return this.noteVerified();
    const verdict = await task.judge.ask({ kind: 'step', claim, evidence });

    const [expected, actual] = ['no sign that the step went wrong', describeVerdict(verdict)];
    const hasFailed = refutes(verdict);
    const { reason, quote } = verdict;
    record.addChecks([
      {
        name: 'model review',
        status: hasFailed ? 'failed' : 'passed',
        expected,
        actual,
        at: formatPosition(step.at),
        source: step.at.source,
        judge: { reason, quote },
      },
    ]);
    const message = `The model judged that "${name}" did not work: ${actual}`;
    if (hasFailed) throw new TaskError('CHECK_FAILED', message, { expected, actual });
    this.noteVerified();
  }

  private noteVerified(): void {
    const { step, spec, verb, task, record } = this.context;
    if (record.result.via !== 'fallback')
      task.lock.noteVerified(stepKey(spec, step), step.name ?? verb.label(step.args));
  }
}
