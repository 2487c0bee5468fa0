import { unlessGone } from '../browser/errors.js';
import { steadily } from '../browser/tab.js';
import { whyNot } from '../checks/evaluate.js';
import { raced } from '../core/deadline.js';
import type { TaskError } from '../core/errors.js';
import type { Declared } from '../core/requests/entry.js';
import type { Phase, StepResult } from '../core/results.js';
import { renderTarget } from '../core/values/render.js';
import { Scope } from '../core/values/scope.js';
import { Aim } from '../locate/aim.js';
import type { Ladder } from '../locate/ladder.js';
import type { Action, Behaviour, Control, PlannedRound, Rounds } from '../steps/definition.js';
import { behaviourOf } from '../steps/index.js';
import { PopupWatch } from '../steps/popups/index.js';
import { requireChecks } from '../steps/verbs/expect.js';
import { compileStep, type State } from './compile.js';
import { explain } from './explain.js';
import { RunningStep } from './step-context.js';
import { ladderFor } from './step-ladder.js';
import { type Place, StepRecord } from './step-record.js';
import { StepReview } from './step-review.js';
import { watched } from './step-watch.js';
import type { TaskContext } from './task-context.js';
import type { Effect, Outcome } from './transition.js';
import type { WriteWatch } from './write-watch.js';

const WIND_UP_MS = 2000;
const DONE: Outcome = { type: 'done' };

/** Where a step runs. Its failure is left here for the step that encloses it. */
type Round = Place & { scope: Scope; planned?: PlannedRound; failure?: TaskError };

/** Performs the phases of one step. */
export class StepRun extends RunningStep {
  /** Where this step's children are, while it has some running. */
  round?: Round;
  private readonly behaviour: Behaviour;
  private ladder?: Ladder;
  private rounds?: Rounds<void>;
  private stepsPlanned = 0;
  private review?: StepReview;

  constructor(
    state: State,
    private readonly place: Round,
    task: TaskContext,
    writes: WriteWatch,
  ) {
    super(state, place.scope, task, new StepRecord(state, place.scope, place, task), writes);
    this.behaviour = behaviourOf(state.step);
  }

  get result(): StepResult {
    return this.log.result;
  }

  async perform(phase: Phase): Promise<Outcome> {
    this.log.enter(phase);
    const { behaviour } = this;
    const isSafeToRedo = phase !== 'act' || ('effect' in behaviour && behaviour.effect === 'none');
    try {
      const outcome = await this.visit.tabs.withinLimit(() =>
        watched(this, phase, !isSafeToRedo, () => this.work(phase)),
      );
      // The site may have refused an earlier step's write meanwhile.
      if (outcome.type === 'done' && phase === this.state.phases.at(-1))
        await this.writes.requireNoneLost(this.log, this.deadline);
      return outcome;
    } catch (error) {
      throw await explain(error, this, () => this.writes.takeLost(this.log));
    }
  }

  private async work(phase: Phase): Promise<Outcome> {
    const { behaviour } = this;
    if (phase === 'guard') return this.guard();
    if ('children' in behaviour) return phase === 'act' ? this.nextRound(behaviour) : this.expect();
    switch (phase) {
      case 'locate':
        return this.locate(behaviour);
      case 'act':
        return this.act(behaviour);
      case 'settle':
        await this.visit.tab.settler.afterAction(this.deadline);
        await this.visit.learnTokens(this.deadline);
        return DONE;
      case 'verify':
        return this.verify(behaviour);
    }
  }

  retry(error: TaskError): void {
    this.log.retry(error);
    this.restartClock();
    this.rounds = undefined;
    this.round = undefined;
  }

  async end(ending: Extract<Effect, { type: 'end' }>): Promise<void> {
    this.visit.tabs.acceptsDialog = false;
    if (ending.status === 'failed') this.place.failure = ending.error;
    // A task that ends among its rounds still lets them release what they hold.
    if (this.rounds) await raced(this.rounds.return(), WIND_UP_MS).catch(() => {});
    if (ending.status === 'passed') this.ladder?.keep();
    if (ending.status === 'failed' && ending.error.status === 'failed')
      await this.visit.learnTokens(this.deadline);
    await this.log.end(ending, { element: this.aim?.element, isLeaf: !this.round });
  }

  private async guard(): Promise<Outcome> {
    const reason = await whyNot(this.step.if ?? [], this);
    this.restartClock();
    return reason === undefined ? DONE : { type: 'skip', reason: `Its "if" did not hold. ${reason}` };
  }

  private async locate(action: Action<unknown>): Promise<Outcome> {
    const aim = action.aim?.(this.step.args);
    if (!aim) return DONE;
    const impatient = this.step.optional && this.step.timeout === undefined;
    const target = renderTarget(aim.target, this.scope);
    this.ladder ??= ladderFor(this.step, action, aim.target, this.scope, this.task);
    this.aim = new Aim({ ...aim, target, tab: this.visit.tab, impatient }, this.ladder);
    const found = await this.aim.take(this.deadline);
    this.log.located(aim.target, found);
    // The wait for a target that never came has used the step's time up.
    if (found.detour) this.restartClock();
    return DONE;
  }

  private async act(action: Action<unknown>): Promise<Outcome> {
    if (await this.letWritesEnd(action)) {
      this.restartClock();
      // The page has been drawn anew meanwhile.
      await this.locate(action);
    }
    if (!action.harmless) {
      await this.task.beforeChange?.();
      this.deadline.signal.throwIfAborted();
    }
    if (action.effect === 'none') {
      await steadily(this.deadline, () => action.act(this.step.args, this));
      return DONE;
    }
    let isFirstTry = true;
    await steadily(this.deadline, async () => {
      // The page rebuilt the element before any input was sent to it.
      if (!isFirstTry) await this.locate(action);
      isFirstTry = false;
      await PopupWatch.of(this).clearWay(this, this.result.name, this.aim?.element);
      if (action.effect === 'submits' && this.aim) await this.log.shootBefore(this.element, this.deadline);
      await this.place.planned?.beforeAction(this);
      this.review = await StepReview.begin(action, this, this.task, this.log);
      this.visit.tabs.beginAction();
      this.beginAction(action);
      await action.act(this.step.args, this);
    });
    return DONE;
  }

  /** Before an action that could cut a write off. True if that has taken time. */
  private async letWritesEnd(action: Action<unknown>): Promise<boolean> {
    const { visit, writes, deadline, log } = this;
    const element =
      action.effect === 'submits' && visit.tab.settler.hasPutOff ? this.aim?.element : undefined;
    const leaves =
      action.leaves?.(this.step.args) ||
      (element && visit.tab.requests.firstInputAt && (await unlessGone(element.call(deadline, 'leadsAway'))));
    if (leaves) await writes.beforeLeaving(visit.tab, log, deadline);
    return leaves ? true : action.effect === 'submits' && writes.beforeSubmitting(log, deadline);
  }

  private beginAction(action: Action<unknown>): void {
    const { step, visit, state } = this;
    const { status } = step.args as { status?: Declared };
    const deed = visit.tab.beginAction(this.aim?.element?.frame, { isInput: !action.harmless, status });
    visit.tab.askedFor.clear();
    visit.tab.askedFor.add(this.scope.label(action.label(step.args)));
    this.done = { deed, state, tab: visit.tab, record: this.log };
    this.writes.add(this.done);
  }

  private async nextRound(control: Control<unknown>): Promise<Outcome> {
    this.restartClock();
    this.rounds ??= control.rounds(this.step.args, this);
    const { value: next } = await this.rounds.next(this.round?.failure);
    // The last round may have asked the model, and the step's own checks are still to come.
    this.restartClock();
    if (!next) return DONE;
    const depth = this.place.depth + 1;
    if (next instanceof Scope) {
      const number = this.step.verb === 'use' ? undefined : (this.round?.number ?? 0) + 1;
      this.round = { scope: next, depth, number };
      return { type: 'descend' };
    }
    this.round = { scope: next.scope, depth, planned: next };
    const id = `${this.state.id}.${++this.stepsPlanned}`;
    return { type: 'descend', states: [compileStep(next.step, id, this.spec.limits)] };
  }

  private async verify(action: Action<unknown>): Promise<Outcome> {
    this.place.planned?.afterAction();
    await this.writes.requireNoneLost(this.log, this.deadline);
    if (this.done) await this.writes.requireDeclared(this.done, this.deadline);
    const trouble = action.effect !== 'none' && this.visit.tab.troubleSinceAction();
    if (trouble) throw trouble;
    await action.confirm?.(this.step.args, this);
    await this.expect();
    await this.review?.finish();
    return DONE;
  }

  private async expect(): Promise<Outcome> {
    if (this.step.expect) await requireChecks(this.step.expect, this);
    return DONE;
  }
}
