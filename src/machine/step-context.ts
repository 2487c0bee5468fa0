import { TaskClipboard } from '../browser/context/clipboard.js';
import type { PageElement } from '../browser/page/element.js';
import { asCrash } from '../browser/page/errors.js';
import { Deadline, raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Phase } from '../core/results.js';
import type { Step } from '../core/step.js';
import type { Scope } from '../core/values/scope.js';
import { TAB_CLOSE_EVENT_MS } from '../core/waits/browser.js';
import type { Locator } from '../locate/locator.js';
import { contentsOf } from '../lock/spec-contents.js';
import { PopupWatch } from '../popups/popup-watch.js';
import type { StepClock, StepContext, StepReport, StepSecrets } from '../steps/context.js';
import type { Behaviour } from '../steps/definition.js';
import { behaviourOf } from '../verbs/index.js';
import type { State } from './compile.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';
import type { StepAction, WriteVerdicts } from './write-verdicts.js';

/** The StepContext of a running step. StepRun adds the phases. */
export class RunningStep implements StepContext {
  readonly step: Step;
  readonly verb: Behaviour;
  deadline: Deadline;
  protected locator?: Locator;
  /** What the step last did to the page. */
  protected lastAction?: StepAction;

  constructor(
    protected readonly state: State,
    readonly scope: Scope,
    readonly task: TaskContext,
    readonly record: StepRecord,
    protected readonly writes: WriteVerdicts,
  ) {
    this.step = state.step;
    this.verb = behaviourOf(state.step);
    this.deadline = new Deadline(state.timeout, task.signal);
  }

  readonly report: StepReport = {
    note: (note) => this.record.note(note),
    addChecks: (outcomes) => this.record.addChecks(outcomes.map(({ result }) => result)),
    addRequests: (requests) => this.record.addRequests(requests),
    noteUnchanged: () => {
      if (this.lastAction) this.lastAction.isUnchanged = true;
    },
    checkLater: (check) =>
      this.task.state.laterChecks.add(check, (error) => this.writes.blame(error, this.lastAction, undefined)),
    screenshotTaken: () => this.task.reporting.done(),
    screenshot: () => this.record.screenshot('after'),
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
      await this.task.clock.pausedDuring(work);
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
    this.record.noteFallback(note);
  }

  writesAnswered(): Promise<TaskError | undefined> {
    return this.writes.answered(this.deadline);
  }

  closePopups(): Promise<void> {
    return this.popups.beforeReading(this);
  }

  /** Runs a phase while closing popups. If the tab closes itself, a phase that sends no input runs again. */
  protected async watch<T>(phase: Phase, work: () => Promise<T>): Promise<T> {
    const { browser, spec } = this;
    const { tab, tabs } = browser;
    const sendsInput = phase === 'act' && this.verb.effect !== 'none';
    const usesClipboard = (step: Step) => behaviourOf(step).usesClipboard?.(step.args);
    // The page may copy something in any step.
    if (!browser.clipboard && contentsOf(spec).steps.some(usesClipboard))
      browser.clipboard = await TaskClipboard.on(tab.page);
    try {
      return await this.popups.during(this, phase, work);
    } catch (error) {
      const isClosed = (error instanceof TaskError ? error : asCrash(error))?.code === 'BROWSER_ERROR';
      if (!isClosed || sendsInput || tabs.all[0] === tab) throw error;
      if (!tab.page.isClosed())
        await raced(new Promise((closed) => tab.page.once('close', closed)), TAB_CLOSE_EVENT_MS);
      if (tabs.current === tab || tabs.current.page.isClosed()) throw error;
      return work();
    }
  }
}
