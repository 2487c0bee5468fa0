import type { PageElement } from '../browser/element.js';
import type { Made } from '../checks/evaluate.js';
import { Deadline } from '../core/deadline.js';
import type { TaskError } from '../core/errors.js';
import type { Step } from '../core/spec.js';
import type { Scope } from '../core/values/scope.js';
import type { Aim } from '../locate/aim.js';
import type { StepContext } from '../steps/definition.js';
import type { State } from './compile.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';
import type { Done, WriteWatch } from './write-watch.js';

/** What a verb may use while its step runs: the task's things, and the step's own element, clock and record. */
export class RunningStep implements StepContext {
  readonly step: Step;
  deadline: Deadline;
  protected aim?: Aim;
  /** What the step last did to the page. */
  protected done?: Done;

  constructor(
    protected readonly state: State,
    readonly scope: Scope,
    protected readonly task: TaskContext,
    readonly log: StepRecord,
    protected readonly writes: WriteWatch,
  ) {
    this.step = state.step;
    this.deadline = new Deadline(state.timeout, task.signal);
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

  writesAnswered(): Promise<TaskError | undefined> {
    return this.writes.answered(this.deadline);
  }

  noteUnchanged(): void {
    if (this.done) this.done.isUnchanged = true;
  }

  restartClock(): void {
    this.deadline = new Deadline(this.state.timeout, this.task.signal);
  }

  keepSecret(value: string): void {
    this.task.redactor.add(value);
  }

  async keepPassword(value: string): Promise<void> {
    this.keepSecret(value);
    // The run may have all its rows to read again.
    const noting = this.task.onPassword?.(this.step);
    if (noting) await this.offTheClock(() => noting);
  }

  redact(text: string): string {
    return this.task.redactor.text(text);
  }

  isSecret(value: string): boolean {
    return this.task.redactor.text(value) !== value;
  }

  get hasSecrets(): boolean {
    return this.task.redactor.hasOwn;
  }

  get runHasSecrets(): boolean {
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
    this.restartClock();
  }
}
