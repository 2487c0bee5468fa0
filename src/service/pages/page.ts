import { Gone, retryIfGone } from '../../browser/page/errors.js';
import type { Tab } from '../../browser/tabs/tab.js';
import { Deadline } from '../../core/deadline.js';
import { isRecord, type Json } from '../../core/json.js';
import { hintsAtPassword } from '../../core/names/password.js';
import type { Failure, StepResult } from '../../core/results.js';
import type { Step } from '../../core/step.js';
import type { LiveTask } from '../../run/task/live-task.js';
import { behaviourOf } from '../../verbs/index.js';
import { ServiceError } from '../errors.js';
import type { ServedFolder } from '../folder.js';
import { ElementPicker } from './element-picker.js';
import { loadSteps } from './load-step.js';

const MAX_QUEUED_REQUESTS = 16;

/** A page's steps so far, as a spec would write them. */
class Recording {
  readonly steps: Json[] = [];
  /** Why a replay may differ. */
  readonly warnings = new Set<string>();
  /** A password was typed key by key, so there is no single value to replace with a secret. */
  hasUnknownPassword = false;

  add(written: Json, results: StepResult[], error?: Failure): void {
    const [own, ...inner] = results;
    if (!error) return void this.steps.push(written);
    if (!own || ![own, ...inner].some(hasActed)) return;
    // The action ran, and later steps depend on it. Only its checks failed, so they are dropped.
    const onlyChecksFailed = inner.length === 0 && own.checks?.some(({ status }) => status !== 'passed');
    if (onlyChecksFailed && isRecord(written)) {
      const { expect, verify, retries, ...action } = written;
      this.steps.push(action);
    } else {
      this.warnings.add(`"${own.name}" failed after it began to act, and is left out.`);
    }
  }
}

/** A caller's page: a browser context of its own, with the steps that it has taken. */
export class LivePage {
  readonly recording = new Recording();
  readonly picker = new ElementPicker();
  usedAt = Date.now();
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(
    readonly id: string,
    readonly alias: string | undefined,
    readonly task: LiveTask,
    readonly folder: ServedFolder,
    private readonly closing: AbortController,
  ) {}

  get isBusy(): boolean {
    return this.waiting > 0;
  }

  /** Does not call into the page, which may be busy. */
  get summary() {
    const { id, alias, task, recording } = this;
    return { page: id, alias, url: task.redactor.data(task.tab.page.url()), steps: recording.steps.length };
  }

  /** Runs one request at a time. Drops a request whose caller has disconnected, as it may be sent again. */
  enqueue<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (this.waiting >= MAX_QUEUED_REQUESTS)
      throw new ServiceError(
        'PAGE_BUSY',
        `The limit of ${MAX_QUEUED_REQUESTS} requests waiting for one page is reached.`,
      );
    this.waiting++;
    const closed = () => new ServiceError('PAGE_NOT_FOUND', 'The page has been closed.');
    const turn = this.queue.then(async () => {
      if (this.closing.signal.aborted) throw closed();
      if (signal.aborted)
        throw new ServiceError('INTERRUPTED', 'The caller disconnected while the request was queued.');
      return work().catch((error) => {
        if (this.closing.signal.aborted) throw closed();
        throw error instanceof Gone
          ? new ServiceError('NOT_SETTLED', 'The page changed during the request. Try again.')
          : error;
      });
    });
    this.queue = turn
      .catch(() => {})
      .then(() => {
        this.waiting--;
        this.usedAt = Date.now();
      });
    return turn;
  }

  deadline(): Deadline {
    return new Deadline(this.task.spec.limits.step, this.closing.signal);
  }

  /** Reads the page once it has settled. `busy` says what it was still doing, if it never did. */
  async readSettled<T extends object>(read: (tab: Tab, deadline: Deadline) => Promise<T>) {
    const [{ tab }, deadline] = [this.task, this.deadline()];
    const unsettled = await tab.settler.beforeRead(deadline.within(deadline.left / 3));
    const seen = await retryIfGone(deadline, () => read(tab, deadline));
    return { ...this.summary, ...seen, busy: unsettled && this.task.redactor.text(unsettled.message) };
  }

  /** Validates the step, runs it and records it. */
  async step(written: Json, { isRecorded = true } = {}) {
    const { task, recording } = this;
    const spec = await loadSteps(this.folder, [written], Object.keys(task.scope.data));
    const [step] = spec.steps as [Step];
    const question = behaviourOf(step).asQuestion?.(step.args);
    const isQuestion = question !== undefined;
    if (isQuestion) spec.steps = [{ ...step, name: step.name ?? step.verb, args: question }];
    const typesByKey = await this.typesPasswordByKey(step);
    const { steps, data, error } = await task.perform(spec, !isQuestion);
    if (isRecorded) recording.add(written, steps, error);
    recording.hasUnknownPassword ||= typesByKey;
    if (error) throw ServiceError.of(error);

    const [{ name, status, ms, via }] = steps as [(typeof steps)[number]];
    const notes = steps.flatMap((each) => each.notes ?? []);
    const output = isQuestion ? { result: data.result } : Object.keys(data).length > 0 && { data };
    return {
      ...this.summary,
      step: { name, status, ms, via, notes: notes.length > 0 ? notes : undefined },
      ...output,
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.task.close();
  }

  private async typesPasswordByKey(step: Step): Promise<boolean> {
    const verb = behaviourOf(step);
    if (!verb.typesCharacter?.(step.args)) return false;
    const on = verb.target?.(step.args)?.target;
    if (on) return hintsAtPassword(JSON.stringify(on));
    const uses = await this.task.tab.callAll(this.deadline(), 'useOfFocus');
    return uses.some((use) => use?.field === 'password');
  }
}

function hasActed({ phases }: StepResult): boolean {
  return phases.some(({ phase }) => phase === 'settle');
}
