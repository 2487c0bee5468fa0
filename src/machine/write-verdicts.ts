// Holds steps to the verdict on their writes, whenever the site answers.

import { sendDelayedWrites } from '../browser/settling/delayed-writes.js';
import type { Tab } from '../browser/tabs/tab.js';
import { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { isAsDeclared, isOpen } from '../core/requests/outcome.js';
import { notAsDeclared, refusedWrite, unanswered } from '../core/requests/wording.js';
import { answersTo, openWrites, refusedWrites } from '../core/requests/writes.js';
import type { StepAction } from './known-writes.js';
import { missingWrite } from './known-writes.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';

export class WriteVerdicts {
  private readonly done = new Map<number, StepAction>();

  constructor(private readonly task: TaskContext) {}

  private get log() {
    return this.task.browser.requests;
  }

  add(done: StepAction): void {
    this.done.set(done.action.id, done);
  }

  /** Waits for the site to answer the writes that are open, and gives the error for one that it does not. */
  async answered(deadline: Deadline): Promise<TaskError | undefined> {
    const entry = await this.outlasting(deadline, () => true);
    const at = entry && this.done.get(entry.action)?.state.step.at;
    return entry && withPlace(unanswered(entry, String(deadline)), { at });
  }

  /** Fails for a refused write, once the page has given up trying again. `running` is the step that asks. */
  async requireNoneRefused(running: StepRecord | undefined, deadline: Deadline): Promise<void> {
    for (let lost = this.lost(); lost[0]; lost = this.lost()) {
      const { tab } = this.done.get(lost[0].action) ?? this.task.browser;
      const mayMend = !tab.page.isClosed() && (await tab.requests.mayTryAgain(lost, deadline));
      if (mayMend && (await deadline.poll())) continue;
      const error = this.takeRefused(running);
      if (error) throw error;
    }
  }

  /** The error for the first refused write that has not failed a step yet. It fails the step that caused it. */
  takeRefused(running: StepRecord | undefined): TaskError | undefined {
    const lost = this.lost();
    for (const entry of lost) this.log.dealtWith.add(entry);
    // The last try of the first that was refused tells how it ended.
    const entry = lost.findLast(
      ({ url, action }) => url.href === lost[0]?.url.href && action === lost[0].action,
    );
    return entry && this.blame(refusedWrite(entry), this.done.get(entry.action), running);
  }

  /** Fails a step whose `status` the site has contradicted. A write that is put off is judged at the end. */
  async requireDeclared(done: StepAction, deadline: Deadline): Promise<void> {
    const { action, tab, state } = done;
    if (action.status === undefined) return;
    const isMet = (entry: LoggedRequest) => isAsDeclared(entry, action.status);
    // An action may mean to cancel its request later.
    const patience = deadline.within(deadline.left / 2);
    while (!answersTo(action, this.log).some(isMet) && answersTo(action, this.log).some(isOpen))
      if (!(await patience.poll())) return;
    const answers = answersTo(action, this.log);
    const met = answers.find(isMet);
    const { loaded } = tab.navigation;
    if (met?.kind === 'page' && tab.navigation.errorPage({ allowRefusal: true })) loaded.expected = true;
    if (!met && answers.some(({ method }) => method !== 'GET') && state.changes)
      throw notAsDeclared(action.status, answers);
  }

  /** An action may leave the page without warning, so the site is given time to answer first. True if it needed any. */
  async beforeSubmitting(running: StepRecord, deadline: Deadline): Promise<boolean> {
    const isMeantToEnd = ({ action }: LoggedRequest) => this.log.actions[action]?.status === undefined;
    if (!openWrites(this.log).some(isMeantToEnd)) return false;
    await this.outlasting(deadline.within(deadline.left / 2), isMeantToEnd);
    await this.requireNoneRefused(running, deadline);
    return true;
  }

  /** Has the tab send what it has put off, and the site answer all of it. */
  async beforeLeaving(tab: Tab, running: StepRecord | undefined, deadline: Deadline): Promise<void> {
    await sendDelayedWrites(tab, deadline, async () => {
      const patience = this.patience(deadline);
      const open = await this.outlasting(patience, () => true);
      await this.requireNoneRefused(running, patience);
      if (open) throw this.blame(unanswered(open, String(patience)), this.done.get(open.action), running);
    });
  }

  /** After the last step: no write may be open, put off, refused or missing. */
  async finish(): Promise<void> {
    const { spec, signal, browser } = this.task;
    const actions = [...this.done.values()];
    for (const tab of new Set([browser.tab, ...actions.map((each) => each.tab)]))
      await this.beforeLeaving(tab, undefined, new Deadline(spec.limits.step, signal));

    // A step's earlier tries have failed already.
    const last = [...new Map(actions.map((each) => [each.record, each])).values()];
    const passed = last.filter(({ record, state }) => record.result.status === 'passed' && state.changes);
    for (const done of passed) {
      const { status } = done.action;
      const answers = status === undefined ? [] : answersTo(done.action, this.log);
      if (status !== undefined && !answers.some((entry) => isAsDeclared(entry, status)))
        throw this.blame(notAsDeclared(status, answers), done, undefined);
    }
    const missing = missingWrite(passed, this.task);
    if (missing) throw this.blame(missing.error, missing.done, undefined);
  }

  private lost(): LoggedRequest[] {
    return refusedWrites(this.log).filter((entry) => !this.log.dealtWith.has(entry));
  }

  /** A write has the time of the step that sent it, where that is longer. */
  private patience({ ms, signal }: Deadline): Deadline {
    const timeouts = openWrites(this.log).map(({ action }) => this.done.get(action)?.state.timeout ?? 0);
    return new Deadline(Math.max(ms, ...timeouts), signal);
  }

  /** A loop may always have one open, so those that it starts meanwhile are not waited for. */
  private async outlasting(
    deadline: Deadline,
    counts: (entry: LoggedRequest) => boolean,
  ): Promise<LoggedRequest | undefined> {
    const since = Date.now();
    const isAwaited = (entry: LoggedRequest) =>
      counts(entry) && !(entry.cause?.isFromLoop && entry.startedAt > since);
    for (;;) {
      const open = openWrites(this.log).find(isAwaited);
      if (!(open || this.task.browser.tab.requests.awaitsRelay) || !(await deadline.poll())) return open;
    }
  }

  private blame(error: TaskError, cause: StepAction | undefined, running: StepRecord | undefined): TaskError {
    if (!cause || cause.record === running) return error;
    const placed = withPlace(error, { at: cause.state.step.at, isEarlier: true });
    cause.record.overturn(placed);
    return placed;
  }
}

function withPlace({ code, message, details }: TaskError, place: TaskError['details']): TaskError {
  return new TaskError(code, message, { ...details, ...place });
}
