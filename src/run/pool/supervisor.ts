import { TaskError, UsageError } from '../../core/errors.js';
import type { Reporter } from '../../core/events.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import { counted } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';
import type { Journal } from '../folder/journal.js';
import type { RunPlan } from '../folder/plan.js';
import type { Attempt, Gate, Runner } from '../task/attempt.js';
import { endedTask, unrunTask } from '../task/unfinished.js';
import { backlogOf, originOf, shardFilter, soleTaskOf, taskListOf } from './backlog.js';
import { withInterimReports } from './interim-reports.js';
import type { Job, Lane } from './lane.js';
import { LockKeeper } from './lock-keeper.js';
import { drain, type PoolWork } from './pool.js';
import { Obstacles, resultOf, triesAgain, withPast } from './retry.js';

export interface Supervision {
  dir: string;
  settings: Settings;
  lanes: Lane[];
  plan: RunPlan;
  journal: Journal;
  runner: Runner;
  reporter: Reporter;
  signal: AbortSignal;
}

const CUT_SHORT =
  'The run was killed after this task had begun to act, so it may or may not have been done. It is not done again unless the spec says `repeatable: true`.';

/** Sees each task through to its one result. */
export class Supervisor implements PoolWork {
  private readonly obstacles = new Map<Lane, Obstacles>();
  private readonly locks?: LockKeeper;

  constructor(private readonly supervision: Supervision) {
    if (!supervision.settings.frozen) this.locks = new LockKeeper((message) => this.warn(message));
  }

  get signal(): AbortSignal {
    return this.supervision.signal;
  }

  get workers(): number | undefined {
    return this.supervision.runner.workers;
  }

  async work(): Promise<void> {
    const { lanes, dir, settings, signal } = this.supervision;
    try {
      for (const lane of lanes) await this.reportCutShort(lane);
      await withInterimReports(drain(lanes, this), { dir, junit: settings.junit }, signal);
    } finally {
      for (const lane of lanes) await this.locks?.save(lane);
    }
  }

  async open(lane: Lane): Promise<void> {
    const { lanes, plan, journal, settings, dir, reporter } = this.supervision;
    const { spec, lock } = lane;
    const specs = lanes.map((each) => each.spec);
    const origin = lanes.find((each) => each.spec === originOf(spec, specs));
    if (!origin?.isDone) return;
    const isOurs = shardFilter(spec, specs, plan);
    try {
      lane.backlog = backlogOf(spec, await taskListOf(spec, dir), isOurs, journal);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      lane.backlog = { todo: [], cutShort: [], done: 0 };
      const sole = soleTaskOf(spec);
      const task = { id: sole.name, spec, lock };
      if (!isOurs(sole) || journal.isDone(task.id)) return;
      await reporter.onEvent({ type: 'run.grew', tasks: 1 });
      const hasData = journal.tally.withPasses.has(origin.spec.path);
      return this.end(
        hasData
          ? endedTask(task, settings, new TaskError('BAD_VALUE', error.message, { at: spec.rows?.at }))
          : unrunTask(task, settings, `Its rows come from ${origin.spec.path}, which did not pass.`),
      );
    }
    await reporter.onEvent({
      type: 'run.grew',
      tasks: lane.backlog.todo.length + lane.backlog.cutShort.length,
    });
    await this.reportCutShort(lane);
  }

  reasonToSkip(lane: Lane): string | undefined {
    const { signal, settings, journal } = this.supervision;
    if (signal.aborted) return 'The run was interrupted.';
    if (settings.bail && journal.tally.hasTrouble) return 'An earlier task did not pass, and --bail is set.';
    return lane.stopped;
  }

  skip({ task, failures }: Job, reason: string): Promise<void> {
    const last = failures.at(-1);
    return this.end(
      last ? resultOf(failures.slice(0, -1), last) : unrunTask(task, this.supervision.settings, reason),
    );
  }

  async leave(lane: Lane): Promise<void> {
    const left = lane.leave();
    if (left > 0)
      await this.warn(
        `${lane.spec.path} has ${counted(left, 'more row')} to go. The reports count them, and --resume runs them.`,
      );
  }

  async run(lane: Lane, job: Job, start: () => Promise<void>): Promise<void> {
    const { runner, journal, reporter } = this.supervision;
    const { task, failures } = job;
    const gate: Gate = {
      start,
      mark: async () => journal.mark(task.id),
      reasonToSkip: () => this.reasonToSkip(lane),
      isPaused: () => lane.isPaused,
    };
    const spent = journal.retriesOf(task.id).length;
    const attempt = await runner.attempt({ ...task, attempt: spent + failures.length + 1 }, gate);
    const { result, retryAfter = 0, isLost } = attempt;
    if (result.reason) return this.skip(job, result.reason);
    const obstacles = this.obstacles.get(lane) ?? new Obstacles();
    this.obstacles.set(lane, obstacles);
    await this.stop(lane, obstacles.after(attempt));
    await this.pause(lane, attempt);

    if (result.error && !this.reasonToSkip(lane) && triesAgain(job, attempt, journal)) {
      const wait = isLost ? 0 : Math.max(retryAfter, lane.spec.pacing.retries.delay);
      await reporter.onEvent({ type: 'task.retried', taskId: task.id, error: result.error, wait });
      const losses = job.losses + (isLost ? 1 : 0);
      return lane.retry({ task, failures: [...failures, result], losses, due: performance.now() + wait });
    }
    if (result.status === 'passed' && (result.model.calls > 0 || result.healed))
      await this.locks?.learnt(lane);
    await this.end(resultOf(failures, result));
    await this.stop(lane, obstacles.afterTask(result));
  }

  private async reportCutShort({ backlog, spec, lock }: Lane): Promise<void> {
    const error = new TaskError('INTERRUPTED', CUT_SHORT, { at: spec.at });
    for (const task of backlog?.cutShort ?? [])
      await this.end(endedTask({ ...task, spec, lock }, this.supervision.settings, error));
  }

  private async pause(lane: Lane, { retryAfter }: Attempt): Promise<void> {
    if (!retryAfter || lane.stopped) return;
    const isNews = lane.pause(performance.now() + retryAfter);
    if (isNews && lane.backlog?.todo.length)
      await this.warn(
        `${lane.spec.path} waits ${formatDuration(retryAfter)}, as the site asked with Retry-After.`,
      );
  }

  private async stop(lane: Lane, obstacle: string | undefined): Promise<void> {
    if (!obstacle || lane.stopped) return;
    lane.stopped = `The spec was stopped: ${obstacle}.`;
    if (lane.backlog?.todo.length)
      await this.warn(
        `${lane.spec.path} was stopped: ${obstacle}. Once that is mended, run the rest with --resume.`,
      );
  }

  private async end(ended: TaskResult): Promise<void> {
    const { journal, reporter } = this.supervision;
    const result = withPast(ended, journal);
    journal.end(result);
    await reporter.onEvent({ type: 'task.ended', result });
  }

  private async warn(message: string): Promise<void> {
    await this.supervision.reporter.onEvent({ type: 'run.warned', message });
  }
}
