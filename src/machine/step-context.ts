import type { PageElement } from '../browser/page/element.js';
import { Deadline } from '../core/deadline.js';
import type { TaskError } from '../core/errors.js';
import type { Step } from '../core/step.js';
import type { Scope } from '../core/values/scope.js';
import type { Locator } from '../locate/locator.js';
import { PopupWatch } from '../popups/popup-watch.js';
import type { StepClock, StepContext, StepReport, StepSecrets } from '../steps/context.js';
import type { Behaviour } from '../steps/definition.js';
import { behaviourOf } from '../verbs/index.js';
import type { State } from './compile.js';
import type { StepAction } from './known-writes.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';
import type { WriteVerdicts } from './write-verdicts.js';

/** Gives a verb the parts of its context. */
export class RunningStep implements StepContext {
  readonly step: Step;
  readonly verb: Behaviour;
  deadline: Deadline;
  protected locator?: Locator;
  /** What the step last did to the page. */
  protected done?: StepAction;

  constructor(
    protected readonly state: State,
    readonly scope: Scope,
    readonly task: TaskContext,
    readonly log: StepRecord,
    protected readonly writes: WriteVerdicts,
  ) {
    this.step = state.step;
    this.verb = behaviourOf(state.step);
    this.deadline = new Deadline(state.timeout, task.signal);
  }

  readonly report: StepReport = {
    note: (note) => this.log.note(note),
    addChecks: (outcomes) => this.log.addChecks(outcomes.map(({ result }) => result)),
    noteUnchanged: () => {
      if (this.done) this.done.isUnchanged = true;
    },
    screenshot: () => this.log.screenshot('after'),
  };

  readonly secrets: StepSecrets = {
    add: (value) => this.task.redactor.add(value),
    addPassword: async (value) => {
      this.secrets.add(value);
      // The run may have to read all its rows again.
      const noting = this.task.onPassword?.(this.step);
      if (noting) await this.clock.pauseFor(() => noting);
    },
    areIn: (text) => this.secrets.redact(text) !== text,
    redact: (text) => this.task.redactor.text(text),
    taskHasAny: () => this.task.redactor.hasOwn,
    runHasAny: () => !this.task.redactor.isEmpty,
  };

  readonly clock: StepClock = {
    restart: () => {
      this.deadline = new Deadline(this.state.timeout, this.task.signal);
    },
    pauseFor: async (work) => {
      await this.task.clock.stoppedFor(work);
      this.clock.restart();
    },
  };

  get spec() {
    return this.task.spec;
  }

  get browser() {
    return this.task.browser;
  }

  get judge() {
    return this.task.judge;
  }

  get model() {
    return this.task.model;
  }

  get element(): PageElement {
    if (!this.locator?.element) throw new Error(`${this.step.verb} has no element.`);
    return this.locator.element;
  }

  get popups(): PopupWatch {
    const watch = this.task.popups.get(this.browser) ?? new PopupWatch(this);
    this.task.popups.set(this.browser, watch);
    return watch;
  }

  async elementNow(): Promise<PageElement | undefined> {
    return this.locator?.now(this.deadline);
  }

  noteFallback(note: string): void {
    this.log.noteFallback(note);
  }

  writesAnswered(): Promise<TaskError | undefined> {
    return this.writes.answered(this.deadline);
  }

  closePopups(): Promise<void> {
    return this.popups.beforeReading(this);
  }
}
