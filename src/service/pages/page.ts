import { Gone, retryIfGone } from '../../browser/page/errors.js';
import type { Tab } from '../../browser/tabs/tab.js';
import { Deadline } from '../../core/deadline.js';
import type { Json } from '../../core/json.js';
import type { Step } from '../../core/step.js';
import { behaviourOf } from '../../verbs/index.js';
import { ServiceError } from '../errors.js';
import type { Folder } from '../folder.js';
import type { LiveTask } from './live-task.js';
import { loadSteps } from './load-step.js';
import { Pointer } from './pointer.js';
import { Recording } from './recording.js';

const MOST_WAITING = 16;

/** A caller's page: a browser context of its own, with the steps that it has taken. */
export class LivePage {
  readonly recording = new Recording();
  readonly pointer = new Pointer();
  usedAt = Date.now();
  private line: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(
    readonly id: string,
    readonly alias: string | undefined,
    readonly task: LiveTask,
    readonly folder: Folder,
    private readonly closing: AbortController,
  ) {}

  get isBusy(): boolean {
    return this.waiting > 0;
  }

  /** Known without asking the page, which may be at work. */
  get summary() {
    const { id, alias, task, recording } = this;
    return { page: id, alias, url: task.redactor.data(task.tab.page.url()), steps: recording.length };
  }

  /** One request at a time. One whose caller has left meanwhile is dropped, since it may be sent again. */
  inTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (this.waiting >= MOST_WAITING)
      throw new ServiceError(
        'PAGE_BUSY',
        `The limit of ${MOST_WAITING} requests waiting for one page is reached.`,
      );
    this.waiting++;
    const closed = () => new ServiceError('PAGE_NOT_FOUND', 'The page has been closed.');
    const turn = this.line.then(async () => {
      if (this.closing.signal.aborted) throw closed();
      if (signal.aborted) throw new ServiceError('INTERRUPTED', 'The caller left before its turn.');
      return work().catch((error) => {
        if (this.closing.signal.aborted) throw closed();
        throw error instanceof Gone
          ? new ServiceError('NOT_SETTLED', 'The page changed meanwhile. Ask again.')
          : error;
      });
    });
    this.line = turn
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
  async look<T extends object>(read: (tab: Tab, deadline: Deadline) => Promise<T>) {
    const [{ tab }, deadline] = [this.task, this.deadline()];
    const unsettled = await tab.settler.beforeRead(deadline.within(deadline.left / 3));
    const seen = await retryIfGone(deadline, () => read(tab, deadline));
    return { ...this.summary, ...seen, busy: unsettled && this.task.redactor.text(unsettled.message) };
  }

  /** Checks the step as the loader would, runs it through the machine, and records it. */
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
    const gave = isQuestion ? { result: data.result } : Object.keys(data).length > 0 && { data };
    return {
      ...this.summary,
      step: { name, status, ms, via, notes: notes.length > 0 ? notes : undefined },
      ...gave,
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
    if (on) return /pass|pwd|密码/i.test(JSON.stringify(on));
    const uses = await this.task.tab.callAll(this.deadline(), 'useOfFocus');
    return uses.some((use) => use?.field === 'password');
  }
}
