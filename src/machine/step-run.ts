import type { PageElement } from '../browser/element.js';
import { steadily } from '../browser/tab.js';
import { type Made, whyNot } from '../checks/evaluate.js';
import { Deadline, raced } from '../core/deadline.js';
import type { TaskError } from '../core/errors.js';
import type { Phase, StepResult } from '../core/results.js';
import type { Step } from '../core/spec.js';
import { renderTarget } from '../core/values/render.js';
import { Scope } from '../core/values/scope.js';
import { Aim } from '../locate/aim.js';
import type { Ladder } from '../locate/ladder.js';
import type { Action, Behaviour, Control, PlannedRound, Rounds, StepContext } from '../steps/definition.js';
import { behaviourOf } from '../steps/index.js';
import { PopupWatch } from '../steps/popups/index.js';
import { requireChecks } from '../steps/verbs/expect.js';
import { compileStep, type State } from './compile.js';
import { ladderFor } from './step-ladder.js';
import { type Place, StepRecord } from './step-record.js';
import { StepReview } from './step-review.js';
import { watched } from './step-watch.js';
import type { TaskContext } from './task-context.js';
import type { Effect, Outcome } from './transition.js';

const WIND_UP_MS = 2000;
const DONE: Outcome = { type: 'done' };

/** Where a step runs. Its failure is left here for the step that encloses it. */
type Round = Place & { scope: Scope; planned?: PlannedRound; failure?: TaskError };

/** One step being performed: each phase's effects, and what its verb may use. */
export class StepRun implements StepContext {
  readonly step: Step;
  readonly scope: Scope;
  deadline: Deadline;
  /** Where this step's children are, while it has some running. */
  round?: Round;
  private readonly behaviour: Behaviour;
  private readonly log: StepRecord;
  private aim?: Aim;
  private ladder?: Ladder;
  private rounds?: Rounds<void>;
  private stepsPlanned = 0;
  private review?: StepReview;

  constructor(
    private readonly state: State,
    private readonly place: Round,
    private readonly task: TaskContext,
  ) {
    this.step = state.step;
    this.scope = place.scope;
    this.behaviour = behaviourOf(state.step);
    this.deadline = this.freshDeadline();
    this.log = new StepRecord(state, this.scope, place, task);
  }

  get result(): StepResult {
    return this.log.result;
  }

  get spec() {
    return this.task.spec;
  }

  get settings() {
    return this.task.settings;
  }

  get lock() {
    return this.task.lock;
  }

  get visit() {
    return this.task.visit;
  }

  get users() {
    return this.task.users;
  }

  get judge() {
    return this.task.judge;
  }

  get model() {
    return this.task.model;
  }

  get hasChecked(): boolean {
    return this.task.hasChecked;
  }

  get element(): PageElement {
    if (!this.aim?.element) throw new Error(`${this.step.verb} has no element.`);
    return this.aim.element;
  }

  async elementNow(): Promise<PageElement | undefined> {
    return this.aim?.now(this.deadline);
  }

  note(note: string): void {
    this.log.note(note);
  }

  noteFallback(note: string): void {
    this.log.noteFallback(note);
  }

  record(made: Made[]): void {
    this.log.addChecks(made.map(({ result }) => result));
    const counts = ({ check, error }: Made) => !error && check.at.file === this.spec.at.file;
    this.task.hasChecked ||= this.step.verb !== 'wait' && !this.step.planned && made.some(counts);
  }

  restartClock(): void {
    this.deadline = this.freshDeadline();
  }

  keepSecret(value: string): void {
    this.task.redactor.add(value);
  }

  redact(text: string): string {
    return this.task.redactor.text(text);
  }

  isSecret(value: string): boolean {
    return this.task.redactor.text(value) !== value;
  }

  get hasSecrets(): boolean {
    return !this.task.redactor.isEmpty;
  }

  get saveFile() {
    return this.task.saveFile;
  }

  shoot(): Promise<void> {
    return this.log.shoot('after');
  }

  async offTheClock(work: () => Promise<void>): Promise<void> {
    await this.task.clock.stoppedFor(work);
    this.deadline = this.freshDeadline();
  }

  perform(phase: Phase): Promise<Outcome> {
    this.log.enter(phase);
    const { behaviour } = this;
    const isSafeToRedo = phase !== 'act' || ('effect' in behaviour && behaviour.effect === 'none');
    return watched(this, phase, !isSafeToRedo, () => this.work(phase));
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
    this.deadline = this.freshDeadline();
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

  private freshDeadline(): Deadline {
    return new Deadline(this.state.timeout, this.task.signal);
  }

  private async guard(): Promise<Outcome> {
    const reason = await whyNot(this.step.if ?? [], this);
    this.deadline = this.freshDeadline();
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
    if (found.detour) this.deadline = this.freshDeadline();
    return DONE;
  }

  private async act(action: Action<unknown>): Promise<Outcome> {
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
      this.visit.tab.beginAction(this.aim?.element?.frame);
      await action.act(this.step.args, this);
    });
    return DONE;
  }

  private async nextRound(control: Control<unknown>): Promise<Outcome> {
    this.deadline = this.freshDeadline();
    this.rounds ??= control.rounds(this.step.args, this);
    const { value: next } = await this.rounds.next(this.round?.failure);
    // The last round may have asked the model, and the step's own checks are still to come.
    this.deadline = this.freshDeadline();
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
