// A sentence's plan in the lock: the one to replay, the writes that a replay owes, and the plan to keep.

import { basename } from 'node:path';
import { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { lockBeside } from '../core/files/file-name.js';
import type { Plan } from '../core/plan.js';
import { counted } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import { mergePlans, stepKey } from '../lock/index.js';
import type { StepContext } from '../steps/context.js';
import { namesUsed, planFor, planOf } from './lockable.js';
import type { PlanRunner } from './plan-runner.js';
import type { Sentence } from './sentence.js';

export class LockedPlan {
  private readonly key: string;
  private readonly firstAction: number;
  private replayed?: Plan;

  constructor(
    private readonly sentence: Sentence,
    private readonly usesLock: boolean,
    private readonly context: StepContext,
  ) {
    this.key = stepKey(context.spec, context.step);
    this.firstAction = context.browser.requests.actions.length;
  }

  /** Waits for a task that is planning the same sentence. */
  async recall(): Promise<Plan | undefined> {
    if (!this.usesLock) return undefined;
    const { spec, task, model, deadline } = this.context;
    const stored = () => planFor(task.lock.recall('plans', this.key)?.plans ?? [], this.sentence);
    if (!stored() && model && !task.settings.frozen)
      await task.lock.awaitTurn(this.key, new Deadline(spec.limits.task / 2, deadline.signal));
    this.replayed = stored();
    return this.replayed;
  }

  /** The sentence is done. With a `runner`, its steps are the new plan. */
  finish(runner?: PlanRunner): void {
    const { task, browser } = this.context;
    const plan = runner && this.planFrom(runner);
    if (plan) this.note(plan);
    task.state.plans.push({
      first: this.firstAction,
      end: browser.requests.actions.length,
      onWrites: ({ certain, possible }) => {
        this.requireWrites(possible);
        if (plan && certain > 0) this.note({ ...plan, writes: certain });
      },
    });
  }

  private planFrom({
    kept: { steps, chosen, isDoubtful },
    asks,
    asksForChange,
    result,
  }: PlanRunner): Plan | undefined {
    if (!this.usesLock || isDoubtful) return undefined;
    // A value that no step names may have shaped a change too.
    const read = [...asks].join() === 'data' ? (result?.values ?? []) : [];
    const plan = planOf(steps, [...read, ...namesUsed(chosen)], this.sentence, this.context.task.verbs);
    if (plan && result?.isRead && !asksForChange) return { ...plan, onlyReads: true };
    if (!plan || steps.length > 0) return plan;
    // What needed no step today, as "close the banner if there is one" may, can need one tomorrow.
    const onlyLooks = [...asks].join() === 'view' && !vocabulary.has('condition', this.sentence.literal);
    return onlyLooks ? { ...plan, onlyLooks } : undefined;
  }

  private note(plan: Plan): void {
    const { task, secrets } = this.context;
    const learned = { goal: secrets.redact(this.sentence.written), plans: [plan] };
    task.lock.note('plans', this.key, mergePlans(task.lock.recall('plans', this.key) ?? learned, learned));
  }

  private requireWrites(made: number): void {
    const { spec, step } = this.context;
    const owed = this.replayed?.writes ?? 0;
    if (made >= owed) return;
    const message =
      `When this was planned, ${counted(owed, 'step')} sent a write to the site. Now ${made || 'none'} did.\n` +
      `If that is right, take "${this.key}" out of "plans" in ${basename(lockBeside(spec.file))}.`;
    throw new TaskError('ACTION_FAILED', message, { at: step.at });
  }
}
