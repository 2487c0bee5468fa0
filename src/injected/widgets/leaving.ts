// Follows what a page does because a field has lost the focus, and tells that from what later input does.

import { BUTTON_DOWN_MS, LEFT_FIELD_MS } from '../../core/waits/controls.js';
import { nextFrame } from '../activity/frames.js';
import { type Job, native, pending } from '../activity/jobs.js';
import { runAsIfDue, timers } from '../activity/timers.js';
import { PageChanges } from './page-changes.js';

/** A page may draw a frame or two after its timer has run. */
const LATE_FRAMES = 2;

/** It must be made before the page's own listeners run. */
export class Leaving {
  readonly at = native.now();
  readonly changes: PageChanges;
  /** Resolves once the timers and requests that leaving started have ended. */
  readonly ended: Promise<void>;
  isOver = false;
  /** What leaving has put in place of the text. */
  shown?: string;
  /** It may have come because the text was sent. */
  mayBeSent = false;
  /** The addresses of its requests that have been answered. */
  readonly answered: string[] = [];
  hasRequest = false;

  private readonly earlier = new Set(pending);
  private readonly origins = new Set<number>();
  private jobs: Job[] = [];
  private input: 'none' | 'earlier' | 'since the last look' = 'none';
  /** For how many more frames a change is the work of leaving. */
  private framesLeft = LATE_FRAMES;

  /** `replacement` gives undefined while the field has its text. */
  constructor(
    field: Element,
    private readonly replacement: () => string | undefined,
  ) {
    this.changes = new PageChanges(field);
    this.ended = this.follow();
  }

  /** Before the page's own listeners hear it. */
  noteInput(): void {
    this.look();
    this.input = 'since the last look';
  }

  /** Otherwise they would run just after the click, and what they do could not be told from what it does. */
  runShortTimers(): void {
    if (this.isOver || this.input !== 'none') return;
    this.updateJobs();
    for (const timer of [...timers.values()])
      if (
        this.jobs.includes(timer.job) &&
        pending.has(timer.job) &&
        Number(timer.job.delay) <= BUTTON_DOWN_MS
      )
        runAsIfDue(timer);
  }

  look(): void {
    if (this.isOver) return;
    this.updateJobs();
    if (this.input === 'since the last look') [this.input, this.framesLeft] = ['earlier', 0];
    const shown = this.replacement();
    if (shown === this.shown) return;
    if (this.input === 'none' || this.framesLeft > 0) {
      this.shown = shown;
      this.mayBeSent = shown === '' || this.input !== 'none';
      return;
    }
    // Later input has changed the field. A form that is cleared or closed does not bring lost text back.
    if (shown) this.shown = undefined;
    this.isOver = true;
  }

  private updateJobs(): void {
    const ended = this.jobs.filter((job) => !pending.has(job));
    if (ended.length > 0) this.framesLeft = LATE_FRAMES;
    if (this.shown === undefined) this.answered.push(...ended.flatMap(({ request }) => request?.url ?? []));
    const fresh = [...pending].filter((job) => !this.earlier.has(job) && !job.background);
    if (this.input === 'none') for (const { origin } of fresh) this.origins.add(origin);
    this.jobs = fresh.filter(
      ({ origin, delay = 0 }) => this.origins.has(origin) && delay <= LEFT_FIELD_MS.timer,
    );
    this.hasRequest ||= this.jobs.some(({ request }) => request);
  }

  private async follow(): Promise<void> {
    do {
      await nextFrame();
      this.look();
      this.framesLeft--;
    } while (
      !this.isOver &&
      (this.jobs.length > 0 || this.framesLeft > 0) &&
      native.now() < this.at + LEFT_FIELD_MS.all
    );
    this.changes.stop();
    this.isOver = true;
  }
}
