import { retryIfGone } from '../browser/page/errors.js';
import { changes, pageLines } from '../checks/evidence.js';
import { describeVerdict } from '../checks/verify.js';
import { TaskError } from '../core/errors.js';
import { formatPosition } from '../core/source.js';
import { stepKey } from '../lock/index.js';
import { refutes } from '../model/index.js';
import type { StepContext } from '../steps/context.js';
import type { Action } from '../steps/definition.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';

const MOST_CHARACTERS = 3000;

/** The model's opinion of a step that no check of the spec's covers, from what the step changed. */
export class StepReview {
  private constructor(
    private readonly action: Action<unknown>,
    private readonly context: StepContext,
    private readonly task: TaskContext,
    private readonly log: StepRecord,
    private readonly before: string[],
  ) {}

  /** Looks at the page before the step, if this step is one to ask about. */
  static async begin(
    action: Action<unknown>,
    context: StepContext,
    task: TaskContext,
    log: StepRecord,
  ): Promise<StepReview | undefined> {
    const { settings, lock, judge, spec } = task;
    const key = stepKey(spec, context.step);
    if (log.result.via === 'fallback' || log.result.via === 'healed') lock.forgetVerified(key);
    // A fill is read back, and reviewed with the click that follows it.
    if (log.isModelsChoice) task.state.unreviewed.add(log.result.name);
    const followsModel = action.effect === 'submits' && task.state.unreviewed.size > 0;
    const isNew = action.effect === 'submits' && !context.step.expect && !lock.isVerified(key);
    const asks =
      followsModel ||
      settings.verify === 'all' ||
      (settings.verify === 'new' && isNew && judge.hasModel && !settings.frozen);
    return asks ? new StepReview(action, context, task, log, await pageLines(context)) : undefined;
  }

  /** Only a no that quotes the page fails the step: nobody asked for this check, so doubt is not enough. */
  async finish(): Promise<void> {
    const { context, task, log } = this;
    const { name } = log.result;
    const { step, deadline } = context;
    await context.browser.tab.settler.beforeRead(deadline.within(deadline.left / 2));
    const evidence = changes(
      this.before,
      await retryIfGone(deadline, () => pageLines(context)),
      MOST_CHARACTERS,
    );
    const claim = [...task.state.unreviewed.add(name)].join(', then ');
    task.state.unreviewed.clear();
    // With nothing to quote, no verdict could count.
    if (step.planned && evidence.every(({ text }) => text === '')) return this.noteVerified();
    const verdict = await task.judge.ask({ kind: 'step', claim, evidence });

    const [expected, actual] = ['no sign that the step went wrong', describeVerdict(verdict)];
    const error = refutes(verdict)
      ? new TaskError('CHECK_FAILED', `The model judged that "${name}" did not work: ${actual}`, {
          expected,
          actual,
        })
      : undefined;
    const { reason, quote } = verdict;
    log.addChecks([
      {
        name: 'model review',
        status: error ? 'failed' : 'passed',
        expected,
        actual,
        at: formatPosition(step.at),
        source: step.at.source,
        judge: { reason, quote },
      },
    ]);
    if (error) throw error;
    this.noteVerified();
  }

  private noteVerified(): void {
    const {
      context: { step },
      task,
      action,
      log,
    } = this;
    if (log.result.via !== 'fallback')
      task.lock.noteVerified(stepKey(task.spec, step), step.name ?? action.label(step.args));
  }
}
