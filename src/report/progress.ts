import type { createLogUpdate } from 'log-update';
import { formatDuration } from '../core/duration.js';
import type { RunEvent } from '../core/events.js';
import { loggable } from './printable.js';
import { hasFailed, oneLine, taskTitle } from './wording.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const MOST_TASKS_SHOWN = 8;

/** The lines at the foot of a terminal that say what is running now. */
export class Progress {
  private readonly running = new Map<string, { title: string; step: string }>();
  private readonly startedAt = performance.now();
  private readonly timer = setInterval(() => this.draw(), FRAME_MS).unref();
  private ended = 0;
  private failed = 0;

  static async start(stream: NodeJS.WritableStream, tasks: number): Promise<Progress> {
    const { createLogUpdate } = await import('log-update');
    // Hiding the cursor would add signal handlers, and Ctrl-C belongs to the run.
    return new Progress(createLogUpdate(stream, { showCursor: true }), tasks);
  }

  private constructor(
    private readonly update: ReturnType<typeof createLogUpdate>,
    private readonly tasks: number,
  ) {}

  onEvent(event: RunEvent): void {
    if (event.type === 'task.started') {
      this.running.set(event.task.id, { title: taskTitle(event.task), step: 'starting' });
    } else if (event.type === 'step.entered') {
      const task = this.running.get(event.taskId);
      if (task) task.step = oneLine(event.name);
    } else if (event.type === 'task.ended') {
      this.running.delete(event.result.id);
      this.ended++;
      if (hasFailed(event.result)) this.failed++;
    } else if (event.type === 'run.ended') {
      clearInterval(this.timer);
    }
  }

  /** Makes way for lasting output. The next frame is drawn under it. */
  clear(): void {
    this.update.clear();
  }

  private draw(): void {
    const ms = performance.now() - this.startedAt;
    const spinner = SPINNER[Math.floor(ms / FRAME_MS) % SPINNER.length];
    const lines = [...this.running.values()]
      .slice(0, MOST_TASKS_SHOWN)
      .map(({ title, step }) => `${spinner} ${title} › ${step}`);
    const failed = this.failed ? `, ${this.failed} not passed` : '';
    lines.push(`${this.ended} of ${this.tasks} done${failed}, ${formatDuration(ms)}`);
    this.update(loggable(lines.join('\n')));
  }
}
