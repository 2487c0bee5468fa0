import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { raced } from '../../core/deadline.js';
import type { RunEvent } from '../../core/events.js';
import type { JsonObject } from '../../core/json.js';
import type { RunSummary, Status, TaskResult } from '../../core/results.js';
import { EVENTS_FILE, RESULTS_FILE } from '../../report/stored-run.js';
import type { RunOptions, RunOutcome } from '../../run/index.js';
import { asServiceError, ServiceError } from '../errors.js';

const MAX_FAILURES = 10;

function verdictOf({ counts, interrupted }: RunSummary) {
  if (interrupted) return 'cancelled';
  if (counts.failed > 0) return 'failed';
  return counts.error > 0 || counts.passed === 0 ? 'error' : 'passed';
}

/** One run of a served spec. Data and events can be large, so they are read from its folder. */
export class Run {
  readonly id = `r${randomBytes(6).toString('hex')}`;
  status: 'running' | ReturnType<typeof verdictOf> = 'running';
  dir?: string;
  readonly ended: Promise<void>;
  private readonly controller = new AbortController();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly counts: Record<Status, number> = { passed: 0, failed: 0, error: 0, skipped: 0 };
  private readonly failures: object[] = [];
  /** Those that have ended, without `setup` and `teardown`. */
  private tasks = 0;
  private singleTaskData?: JsonObject;
  private runError?: object;

  constructor(
    readonly spec: string,
    private readonly blocked: Set<string>,
    perform: (options: RunOptions) => Promise<RunOutcome>,
  ) {
    const reporters = (dir: string) => {
      this.dir = dir;
      return [{ onEvent: (event: RunEvent) => this.onEvent(event) }];
    };
    this.ended = perform({ signal: this.controller.signal, reporters })
      .then(
        ({ summary }) => {
          this.status = verdictOf(summary);
        },
        (error) => {
          this.status = 'error';
          this.runError = asServiceError(error).body.error;
        },
      )
      .finally(() => this.changes.emit('change'));
  }

  view() {
    const { id, spec, status, counts, failures, blocked } = this;
    const hosts = [...blocked].join(', ');
    return {
      run: id,
      spec,
      status,
      counts,
      data: status === 'passed' ? this.singleTaskData : undefined,
      failures: this.runError ? [this.runError, ...failures] : failures,
      note: hosts
        ? `Requests to ${hosts} were blocked, because the run was given vars. If the spec needs a host, add it to its "allow".`
        : undefined,
    };
  }

  async wait(seconds = 0): Promise<void> {
    if (seconds > 0) await raced(this.ended, seconds * 1000);
  }

  cancel(): void {
    this.controller.abort();
  }

  /** Of passed tasks only. */
  async data(from: number, limit: number) {
    const tasks: Pick<TaskResult, 'row' | 'data'>[] = [];
    let index = 0;
    for await (const { value } of this.lines<TaskResult>(RESULTS_FILE)) {
      if (value.status !== 'passed' || value.hook || index++ < from) continue;
      if (tasks.length === limit) return { status: this.status, tasks, next: from + limit };
      tasks.push({ row: value.row, data: value.data });
    }
    return { status: this.status, tasks };
  }

  async events(after: number, limit: number) {
    // Read first: if the run had already ended, no more events can follow the ones read below.
    const { status } = this;
    const events: RunEvent[] = [];
    let cursor = after;
    try {
      for await (const { value, next } of this.lines<RunEvent>(EVENTS_FILE, after)) {
        events.push(value);
        cursor = next;
        if (events.length === limit) break;
      }
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw new ServiceError('BAD_REQUEST', '"after" takes the "next" of an earlier response.');
    }
    return { events, next: cursor, done: status !== 'running' && events.length < limit };
  }

  /** Every event from `after` on, as it happens. */
  async *follow(after: number, signal: AbortSignal): AsyncGenerator<{ value: RunEvent; next: number }> {
    let cursor = after;
    for (let isLast = false; !isLast && !signal.aborted; ) {
      isLast = this.status !== 'running';
      const changed = isLast || once(this.changes, 'change', { signal }).catch(() => {});
      for await (const line of this.lines<RunEvent>(EVENTS_FILE, cursor)) {
        cursor = line.next;
        yield line;
      }
      await changed;
    }
  }

  private lines<T>(name: string, start = 0) {
    return this.dir ? jsonLines<T>(join(this.dir, name), start) : [];
  }

  private onEvent(event: RunEvent): void {
    if (event.type === 'task.ended') {
      const { status, data, row, error, hook } = event.result;
      this.counts[status]++;
      if (!hook) this.singleTaskData = this.tasks++ === 0 ? data : undefined;
      if (error && this.failures.length < MAX_FAILURES)
        this.failures.push({ ...error, source: undefined, row });
    }
    this.changes.emit('change');
  }
}

/** The lines from a byte offset, each with the next offset. This process appends only whole lines. */
async function* jsonLines<T>(file: string, start = 0): AsyncGenerator<{ value: T; next: number }> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (start >= size) return;
  let [next, rest] = [start, ''];
  for await (const chunk of createReadStream(file, { start, end: size - 1, encoding: 'utf8' })) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      next += Buffer.byteLength(line) + 1;
      yield { value: JSON.parse(line), next };
    }
  }
}
