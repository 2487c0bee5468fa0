// Fails a step whose write is refused, gets no response or is missing, even after the step has ended.

import { basename } from 'node:path';
import { sendDelayedWrites } from '../browser/settling/delayed-writes.js';
import type { Tab } from '../browser/tabs/tab.js';
import { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { lockBeside } from '../core/files/file-name.js';
import type { LoggedRequest, PageAction } from '../core/requests/log.js';
import { noResponseError, refusedWrite, unexpectedStatusError } from '../core/requests/messages.js';
import {
  hasWritten,
  pendingWrites,
  refusedWrites,
  requestsForStatus,
  timingOf,
  writesIn,
} from '../core/requests/refused-writes.js';
import { hasExpectedStatus, isPending } from '../core/requests/request-outcome.js';
import { stepKey } from '../lock/index.js';
import type { DonePlan } from '../steps/context.js';
import type { State } from './compile.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';

/** An action, with the step that did it. */
export interface StepAction {
  action: PageAction;
  state: State;
  tab: Tab;
  record: StepRecord;
  /** Its control was as the step wants it already. */
  isUnchanged?: boolean;
}

export class WriteVerdicts {
  private readonly actions = new Map<number, StepAction>();

  constructor(private readonly task: TaskContext) {}

  private get log() {
    return this.task.browser.requests;
  }

  add(done: StepAction): void {
    this.actions.set(done.action.id, done);
  }

  /** Waits for the pending writes, and returns the error for one that gets no response. */
  async answered(deadline: Deadline): Promise<TaskError | undefined> {
    const request = await this.waitForPending(deadline, () => true);
    const at = request && this.actions.get(request.action)?.state.step.at;
    return request && withPlace(noResponseError(request, String(deadline)), { at });
  }

  /** Fails for a refused write, once the page has given up trying again. `running` is the step that asks. */
  async requireNoneRefused(running: StepRecord | undefined, deadline: Deadline): Promise<void> {
    for (let refused = this.refused(); refused[0]; refused = this.refused()) {
      const { tab } = this.actions.get(refused[0].action) ?? this.task.browser;
      const mayRetry = !tab.page.isClosed() && (await tab.requests.mayTryAgain(refused, deadline));
      if (mayRetry && (await deadline.poll())) continue;
      const error = this.takeRefused(running);
      if (error) throw error;
    }
  }

  /** The error for the first refused write that has not failed a step yet. It fails the step that caused it. */
  takeRefused(running: StepRecord | undefined): TaskError | undefined {
    const refused = this.refused();
    for (const request of refused) this.log.dealtWith.add(request);
    // Report the last try of the first refused write.
    const request = refused.findLast(
      ({ url, action }) => url.href === refused[0]?.url.href && action === refused[0].action,
    );
    return request && this.blame(refusedWrite(request), this.actions.get(request.action), running);
  }

  /** Fails a step whose `status` the site has contradicted. A delayed write is judged at the end. */
  async requireDeclared(done: StepAction, deadline: Deadline): Promise<void> {
    const { action, tab, state } = done;
    if (action.status === undefined) return;
    const isMet = (request: LoggedRequest) => hasExpectedStatus(request, action.status);
    // An action may mean to cancel its request later.
    const timeout = deadline.within(deadline.left / 2);
    while (
      !requestsForStatus(action, this.log).some(isMet) &&
      requestsForStatus(action, this.log).some(isPending)
    )
      if (!(await timeout.poll())) return;
    const responses = requestsForStatus(action, this.log);
    const met = responses.find(isMet);
    const { loaded } = tab.navigation;
    if (met?.kind === 'page' && tab.navigation.errorPage({ allowRefusal: true })) loaded.expected = true;
    if (!met && responses.some(({ method }) => method !== 'GET') && state.changes)
      throw unexpectedStatusError(action.status, responses);
  }

  /** An action may leave the page without warning, so pending writes get time to end. True if there were any. */
  async beforeSubmitting(running: StepRecord, deadline: Deadline): Promise<boolean> {
    const isMeantToEnd = ({ action }: LoggedRequest) => this.log.actions[action]?.status === undefined;
    if (!pendingWrites(this.log).some(isMeantToEnd)) return false;
    await this.waitForPending(deadline.within(deadline.left / 2), isMeantToEnd);
    await this.requireNoneRefused(running, deadline);
    return true;
  }

  /** Makes the tab send its delayed writes, and waits for all the responses. */
  async beforeLeaving(tab: Tab, running: StepRecord | undefined, deadline: Deadline): Promise<void> {
    await this.task.reporting.done();
    await sendDelayedWrites(tab, deadline, async () => {
      const timeout = this.deadlineForWrites(deadline);
      const open = await this.waitForPending(timeout, () => true);
      await this.requireNoneRefused(running, timeout);
      if (open)
        throw this.blame(noResponseError(open, String(timeout)), this.actions.get(open.action), running);
    });
  }

  /** After the last step: no write may be pending, delayed, refused or missing. */
  async finish(): Promise<void> {
    const { spec, signal, browser } = this.task;
    const actions = [...this.actions.values()];
    for (const tab of new Set([browser.tab, ...actions.map((each) => each.tab)]))
      await this.beforeLeaving(tab, undefined, new Deadline(spec.limits.step, signal));

    // A step's earlier tries have failed already.
    const last = [...new Map(actions.map((each) => [each.record, each])).values()];
    const passed = last.filter(({ record, state }) => record.result.status === 'passed' && state.changes);
    for (const done of passed) {
      const { status } = done.action;
      const responses = status === undefined ? [] : requestsForStatus(done.action, this.log);
      if (status !== undefined && !responses.some((request) => hasExpectedStatus(request, status)))
        throw this.blame(unexpectedStatusError(status, responses), done, undefined);
    }
    const writes = writesIn(this.log);
    for (const done of passed) if (!done.isUnchanged) this.requireKnownWrite(done, writes);
    for (const plan of this.task.state.plans) this.countWrites(plan, writes);
    this.requireMocksMet();
  }

  /**
   * Failed steps count too. A page may batch its delayed writes, so those are sure to be only one,
   * and to be the plan's only if no step follows it.
   */
  private countWrites({ first, end, onWrites }: DonePlan, writes: LoggedRequest[]): void {
    const inputs = [...this.actions.values()].filter(({ state }) => state.changes);
    const own = inputs.filter(({ action }) => action.id >= first && action.id < end);
    const timings = own.map((done) =>
      writesAfterItsEnd(done, writes) ? 'later' : timingOf(done.action, writes),
    );
    const isLast = inputs.every(({ action }) => action.id < end);
    onWrites({
      certain:
        timings.filter((timing) => timing === 'at once').length + Number(isLast && timings.includes('later')),
      possible: own.filter(({ isUnchanged }, index) => isUnchanged || timings[index]).length,
    });
  }

  /** A mock that answered nothing tested nothing, and the real site may have got the request. */
  private requireMocksMet(): void {
    const { mocks, mockSteps } = this.task.state;
    const [mock, step] = [...mockSteps].find(([each]) => !mocks.met.includes(each)) ?? [];
    if (mock) throw new TaskError('CHECK_FAILED', `No request met the mock ${mock.name}.`, { at: step?.at });
  }

  /** Fails a step that sent no write, if the lock says that it always has. Otherwise the lock learns what it sent. */
  private requireKnownWrite(done: StepAction, writes: ReturnType<typeof writesIn>): void {
    const { spec, lock, redactor } = this.task;
    const { action, state } = done;
    const key = stepKey(spec, state.step);
    const sends = lock.stored('writes', key)?.sends;
    // It came while the model was thinking. In a replay, another step may have begun by then.
    const isByChance = (state.step.planned?.via ?? 'lock') !== 'lock' && writesAfterItsEnd(done, writes);
    if (!sends && !isByChance)
      lock.note('writes', key, {
        step: redactor.text(state.name),
        sends: timingOf(action, writes) ?? 'never',
      });
    if ((sends !== 'at once' && sends !== 'later') || hasWritten(action, sends, writes, this.log)) return;
    const message =
      'This step sent no write to the site, though it did in earlier passing runs.\n' +
      `If it need not any more, take "${key}" out of "writes" in ${basename(lockBeside(spec.file))}.`;
    throw this.blame(new TaskError('ACTION_FAILED', message), done, undefined);
  }

  private refused(): LoggedRequest[] {
    return refusedWrites(this.log).filter((request) => !this.log.dealtWith.has(request));
  }

  /** A write has the time of the step that sent it, where that is longer. */
  private deadlineForWrites({ ms, signal }: Deadline): Deadline {
    const timeouts = pendingWrites(this.log).map(
      ({ action }) => this.actions.get(action)?.state.timeout ?? 0,
    );
    return new Deadline(Math.max(ms, ...timeouts), signal);
  }

  /** Returns a write that is still pending at the deadline. New writes from a polling loop are ignored: they never stop. */
  private async waitForPending(
    deadline: Deadline,
    counts: (request: LoggedRequest) => boolean,
  ): Promise<LoggedRequest | undefined> {
    const since = Date.now();
    const isAwaited = (request: LoggedRequest) =>
      counts(request) && !(request.cause?.isFromLoop && request.startedAt > since);
    for (;;) {
      const open = pendingWrites(this.log).find(isAwaited);
      if (!(open || this.task.browser.tab.requests.awaitsRelay) || !(await deadline.poll())) return open;
    }
  }

  /** Fails the step that is the cause, unless that is the one that is running. */
  blame(error: TaskError, cause: StepAction | undefined, running: StepRecord | undefined): TaskError {
    if (!cause || cause.record === running) return error;
    const placed = withPlace(error, { at: cause.state.step.at, isEarlier: true });
    cause.record.failLate(placed);
    return placed;
  }
}

function writesAfterItsEnd({ action, record }: StepAction, writes: LoggedRequest[]): boolean {
  const first = writes.find((request) => request.action === action.id && !request.cause?.isFromLoop);
  return first !== undefined && first.startedAt > action.startedAt + record.result.ms;
}

function withPlace({ code, message, details }: TaskError, place: TaskError['details']): TaskError {
  return new TaskError(code, message, { ...details, ...place });
}
