import { retryIfGone, unlessGone } from '../browser/page/errors.js';
import { readsOnlyPage, whyNot } from '../checks/evaluate.js';
import { raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { ExpectedStatus } from '../core/requests/log.js';
import type { Phase } from '../core/results.js';
import type { Target } from '../core/target.js';
import { renderTarget } from '../core/values/render.js';
import { Scope } from '../core/values/scope.js';
import type { Template } from '../core/values/template.js';
import { STEP_CLEANUP_MS } from '../core/waits/steps.js';
import { Healer } from '../locate/healing/healer.js';
import { Locator } from '../locate/locator.js';
import { stepKey } from '../lock/index.js';
import type { Action, Block, PlannedRound, ReadBack, Rounds } from '../steps/definition.js';
import { requireChecks } from '../steps/require-checks.js';
import { compileStep, type State } from './compile.js';
import { explainFailure } from './explain-failure.js';
import { ResponseWatch } from './response-watch.js';
import { RunningStep } from './step-context.js';
import { type Place, StepRecord } from './step-record.js';
import { StepReview } from './step-review.js';
import type { TaskContext } from './task-context.js';
import type { Effect, Outcome } from './transition.js';
import { tellWaits } from './waiting.js';
import type { WriteVerdicts } from './write-verdicts.js';

const DONE: Outcome = { type: 'done' };

/** Where a step runs. Its failure is left here for the step that encloses it. */
export type Round = Place & { scope: Scope; planned?: PlannedRound; failure?: TaskError };

/** Performs the phases of one step. */
export class StepRun extends RunningStep {
  /** Where this step's children are, while it has some running. */
  round?: Round;
  private readBack?: ReadBack;
  private healer?: Healer;
  private rounds?: Rounds<void>;
  private stepsPlanned = 0;
  private review?: StepReview;
  private response?: ResponseWatch;

  constructor(
    state: State,
    private readonly place: Round,
    task: TaskContext,
    writes: WriteVerdicts,
  ) {
    super(state, place.scope, task, new StepRecord(state, place.scope, place, task), writes);
  }

  async perform(phase: Phase): Promise<Outcome> {
    this.record.enter(phase);
    const stopTelling = tellWaits(this, phase);
    try {
      const outcome = await this.withLaterChecks(() =>
        this.browser.tabs.withinLimit(() => this.watch(phase, () => this.work(phase))),
      );
      // The site may have refused an earlier step's write meanwhile.
      if (outcome.type === 'done' && phase === this.state.phases.at(-1))
        await this.writes.requireNoneRefused(this.record, this.deadline);
      return outcome;
    } catch (error) {
      throw await explainFailure(error, this, () => this.writes.takeRefused(this.record));
    } finally {
      stopTelling();
    }
  }

  /** What this step did may show that an earlier one has failed. That is then the cause of its own failure too. */
  private async withLaterChecks(work: () => Promise<Outcome>): Promise<Outcome> {
    const { laterChecks } = this.task.state;
    try {
      const outcome = await work();
      if (this.state.id === 'accept') await laterChecks.run(this.deadline.renewed(), true);
      return outcome;
    } catch (error) {
      if (
        error instanceof TaskError &&
        error.status === 'failed' &&
        !error.details.isEarlier &&
        error.code !== 'PAGE_FROZEN'
      )
        await laterChecks.run(this.deadline);
      throw error;
    }
  }

  private async work(phase: Phase): Promise<Outcome> {
    const { verb } = this;
    // These only read the page, but must not see a screenshot's masks.
    if ((phase === 'guard' || 'children' in verb) && this.secrets.runHasAny())
      await this.task.reporting.done();
    if (phase === 'guard') return this.guard();
    if ('children' in verb) return phase === 'act' ? this.nextRound(verb) : this.expect();
    switch (phase) {
      case 'locate':
        return this.locate(verb);
      case 'act':
        return this.act(verb);
      case 'settle':
        if (this.sharesFrame) this.record.startScreenshot();
        await this.browser.tab.settler.afterAction(this.deadline);
        await this.browser.learnTokens(this.deadline);
        return DONE;
      case 'verify':
        return this.verify(verb);
    }
  }

  retry(error: TaskError): void {
    this.record.retry(error);
    this.clock.restart();
    this.rounds = undefined;
    this.round = undefined;
  }

  async end(ending: Extract<Effect, { type: 'end' }>): Promise<void> {
    this.browser.tabs.acceptsDialog = false;
    await this.response?.stop();
    if (ending.status === 'failed') this.place.failure = ending.error;
    // A loop that is stopped between two rounds must still clean up.
    if (this.rounds) await raced(this.rounds.return(), STEP_CLEANUP_MS).catch(() => {});
    if (ending.status === 'passed') this.healer?.keep();
    if (ending.status === 'failed' && ending.error.status === 'failed')
      await this.browser.learnTokens(this.deadline);
    await this.record.end(ending, {
      element: this.locator?.element,
      isLeaf: !this.round,
      mayReuse: this.sharesFrame,
    });
  }

  /** Checks may wait for more to happen, and would see a screenshot's masks. */
  private get sharesFrame(): boolean {
    return this.verb.effect === 'acts' && !this.response && !this.step.expect && !this.review;
  }

  private async guard(): Promise<Outcome> {
    const reason = await whyNot(this.step.if ?? [], this);
    this.clock.restart();
    return reason === undefined ? DONE : { type: 'skip', reason: `Its "if" did not hold. ${reason}` };
  }

  private async locate(action: Action<unknown>): Promise<Outcome> {
    const wanted = action.target?.(this.step.args);
    if (!wanted) return DONE;
    const impatient = this.step.optional && this.step.timeout === undefined;
    const target = renderTarget(wanted.target, this.scope);
    this.healer ??= this.createHealer(wanted.target);
    const patience = this.step.timeout === undefined ? this.task.patience : undefined;
    this.locator = new Locator(
      { ...wanted, target, tab: this.browser.tab, impatient, patience },
      this.healer,
    );
    const found = await this.locator.resolve(this.deadline);
    this.record.located(wanted.target, found);
    // The wait for a target that never came has used the step's time up.
    if (found.healing) this.clock.restart();
    return DONE;
  }

  private async act(action: Action<unknown>): Promise<Outcome> {
    if (await this.waitForWrites(action)) {
      this.clock.restart();
      // The page may have re-rendered meanwhile.
      await this.locate(action);
    }
    await this.task.state.mocks.applyTo(this.browser);
    if (this.state.changes) {
      await this.task.beforeChange?.();
      this.deadline.signal.throwIfAborted();
    }
    if (action.effect === 'none') {
      await this.task.reporting.done();
      await retryIfGone<unknown>(this.deadline, () => action.act(this.step.args, this));
      return DONE;
    }
    let isFirstTry = true;
    await retryIfGone(this.deadline, async () => {
      // The page rebuilt the element before any input was sent to it.
      if (!isFirstTry) await this.locate(action);
      isFirstTry = false;
      await this.popups.beforeAction(this, this.record.result.name, this.locator?.element);
      await this.task.reporting.done();
      if (action.effect === 'submits' && this.locator)
        await this.record.screenshotBefore(this.element, this.deadline);
      await this.place.planned?.beforeAction(this);
      this.review = await StepReview.begin(this);
      await this.response?.stop();
      this.response = await ResponseWatch.begin(this);
      this.browser.tabs.beginAction();
      this.beginAction(action);
      this.readBack = (await action.act(this.step.args, this)) ?? undefined;
    });
    return DONE;
  }

  /** Waits for pending writes before an action that could cancel them. True if it had to wait. */
  private async waitForWrites(action: Action<unknown>): Promise<boolean> {
    const { browser, writes, deadline, record } = this;
    const element =
      action.effect === 'submits' && browser.tab.settler.hasLongTimer ? this.locator?.element : undefined;
    const leaves =
      action.leavesPage?.(this.step.args) ||
      (element &&
        browser.tab.requests.firstInputAt &&
        (await unlessGone(element.call(deadline, 'leadsAway'))));
    if (leaves) await writes.beforeLeaving(browser.tab, record, deadline);
    return leaves ? true : action.effect === 'submits' && writes.beforeSubmitting(record, deadline);
  }

  private beginAction(verb: Action<unknown>): void {
    const { step, browser, state } = this;
    const { status, dialog, answer } = step.args as {
      status?: ExpectedStatus;
      dialog?: string;
      answer?: Template;
    };
    browser.tabs.answerWith({ dialog, answer: answer && this.scope.text(answer) });
    const action = browser.tab.beginAction(this.locator?.element?.frame, {
      isInput: state.changes === true,
      status,
    });
    browser.tab.askedFor.clear();
    browser.tab.askedFor.add(this.scope.label(verb.label(step.args)));
    this.lastAction = { action, state, tab: browser.tab, record: this.record };
    this.writes.add(this.lastAction);
  }

  private async nextRound(block: Block<unknown>): Promise<Outcome> {
    this.clock.restart();
    this.rounds ??= block.rounds(this.step.args, this);
    const { value: next } = await this.rounds.next(this.round?.failure);
    // The last round may have asked the model, and the step's own checks are still to come.
    this.clock.restart();
    if (!next) return DONE;
    const depth = this.place.depth + 1;
    if (next instanceof Scope) {
      const number = this.verb.isSubflow ? undefined : (this.round?.number ?? 0) + 1;
      this.round = { scope: next, depth, number };
      return { type: 'descend' };
    }
    this.round = { scope: next.scope, depth, planned: next };
    const id = `${this.state.id}.${++this.stepsPlanned}`;
    return { type: 'descend', states: [compileStep(next.step, id, this.spec.limits)] };
  }

  private async verify(action: Action<unknown>): Promise<Outcome> {
    this.place.planned?.afterAction();
    await this.writes.requireNoneRefused(this.record, this.deadline);
    if (this.lastAction) await this.writes.requireDeclared(this.lastAction, this.deadline);
    const errorPage = action.effect !== 'none' && this.browser.tab.errorPageSinceAction();
    if (errorPage) throw errorPage;
    // Together, so that they take no time of their own. Neither may outlast the step.
    const outcomes = await Promise.allSettled([
      this.task.state.laterChecks.run(this.deadline),
      this.readBack?.(),
    ]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    await this.expectWithResponse();
    await this.review?.finish();
    return DONE;
  }

  private async expectWithResponse(): Promise<void> {
    const { response, lastAction, step } = this;
    const isPutOff = response && lastAction && !response.hasBegun(lastAction.action);
    // Sending what waits behind an Undo toast takes the toast away, so the page is checked first.
    const isPageFirst = isPutOff && readsOnlyPage(step.expect ?? []);
    if (isPageFirst) await this.expect();
    if (isPutOff) await this.writes.beforeLeaving(lastAction.tab, this.record, this.deadline);
    if (lastAction) await response?.require(lastAction.action);
    if (!isPageFirst) await this.expect();
  }

  private async expect(): Promise<Outcome> {
    if (this.step.expect) await requireChecks(this.step.expect, this);
    return DONE;
  }

  private createHealer(written: Target): Healer {
    const { step, scope, secrets, spec, model, task } = this;
    const args = JSON.stringify(step.args);
    return new Healer({
      key: stepKey(spec, step),
      label: this.state.name,
      verb: step.verb,
      written,
      isOptional: step.optional === true,
      isPlanned: step.planned !== undefined,
      typesSecret: /\$\{\s*secrets\./.test(args) || secrets.areIn(scope.label(args)),
      scope,
      spec,
      frozen: task.settings.frozen,
      lock: task.lock,
      model,
      redact: secrets.redact,
    });
  }
}
