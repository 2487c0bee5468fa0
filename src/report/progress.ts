import type { createLogUpdate } from 'log-update';
import type { RunEvent, RunInfo } from '../core/events.js';
import { formatCount } from '../core/text.js';
import { formatDuration } from '../core/values/duration.js';
import { PROGRESS_REDRAW_MS } from '../core/waits/service.js';
import { loggable } from './printable.js';
import { hasFailed, oneLine, taskTitle } from './wording.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MAX_TASKS_SHOWN = 8;
const BAR_WIDTH = 20;
const MIN_TASKS_FOR_ESTIMATE = 3;

/** The lines at the bottom of a terminal that show what is running now. */
export class Progress {
  private readonly running = new Map<string, { title: string; step: string }>();
  private readonly startedAt = performance.now();
  private readonly timer = setInterval(() => this.draw(), PROGRESS_REDRAW_MS).unref();
  private ended = 0;
  private endedAt = 0;
  private failed = 0;
  /** A crawl may find more pages than it has. */
  private isGrowing = false;

  static async start(stream: NodeJS.WritableStream, { tasks, done = 0 }: RunInfo): Promise<Progress> {
    const { createLogUpdate } = await import('log-update');
    // Hiding the cursor would add signal handlers, and Ctrl-C belongs to the run.
    return new Progress(createLogUpdate(stream, { showCursor: true }), tasks, done);
  }

  private constructor(
    private readonly update: ReturnType<typeof createLogUpdate>,
    private tasks: number,
    /** Tasks that ended in earlier runs. They do not count for the time estimate. */
    private readonly earlier: number,
  ) {}

  onEvent(event: RunEvent): void {
    if (event.type === 'task.started') {
      this.running.set(event.task.id, { title: taskTitle(event.task), step: 'starting' });
    } else if (event.type === 'step.entered') {
      const task = this.running.get(event.taskId);
      if (task) task.step = oneLine(event.name);
    } else if (event.type === 'step.waiting') {
      const task = this.running.get(event.taskId);
      if (task) task.step = oneLine(`${event.name}: waiting for ${event.waitsFor}`);
    } else if (event.type === 'task.retried') {
      const task = this.running.get(event.taskId);
      if (task) task.step = `${event.error.code}, trying again in ${formatDuration(event.wait)}`;
    } else if (event.type === 'run.grew') {
      this.tasks += event.tasks;
      this.isGrowing ||= event.isCrawl === true;
    } else if (event.type === 'task.dropped') {
      this.running.delete(event.taskId);
      this.tasks--;
    } else if (event.type === 'task.ended') {
      this.running.delete(event.result.id);
      this.ended++;
      this.endedAt = performance.now();
      if (hasFailed(event.result)) this.failed++;
    } else if (event.type === 'run.ended') {
      clearInterval(this.timer);
    }
  }

  /** Call this before printing. The next frame is drawn below the output. */
  clear(): void {
    this.update.clear();
  }

  private draw(): void {
    const ms = performance.now() - this.startedAt;
    const spinner = SPINNER[Math.floor(ms / PROGRESS_REDRAW_MS) % SPINNER.length];
    const lines = [...this.running.values()]
      .slice(0, MAX_TASKS_SHOWN)
      .map(({ title, step }) => `${spinner} ${title} › ${step}`);
    const failed = this.failed ? `, ${this.failed} not passed` : '';
    const done = this.earlier + this.ended;
    const full = Math.floor((BAR_WIDTH * done) / Math.max(1, done, this.tasks));
    const bar = '█'.repeat(full).padEnd(BAR_WIDTH, '░');
    const counts = `${formatCount(done)} of ${formatCount(this.tasks)}${this.isGrowing ? '+' : ''} done${failed}`;
    lines.push(`${bar} ${counts}, ${formatDuration(ms)}${this.timeLeft(this.tasks - done)}`);
    this.update(loggable(lines.join('\n')));
  }

  private timeLeft(tasks: number): string {
    if (this.ended < MIN_TASKS_FOR_ESTIMATE || tasks <= 0) return '';
    const seconds = Math.ceil((((this.endedAt - this.startedAt) / this.ended) * tasks) / 1000);
    const minutes = Math.round(seconds / 60);
    const time = minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
    return `, about ${seconds < 90 ? `${seconds}s` : time} left`;
  }
}
