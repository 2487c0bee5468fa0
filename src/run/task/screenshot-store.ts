import { basename, join } from 'node:path';
import type { Screenshot } from '../../browser/screenshots/screenshot.js';
import { writeNew } from './task-files.js';

/** A task's screenshots may take this many bytes before those of passed steps get a lower quality. */
const ALLOWANCE = { first: 1_500_000, each: 60_000 };

/** Writes one task's screenshots into the run's folder, beside those of its earlier runs. */
export class ScreenshotStore {
  private count = 0;
  private bytes = 0;
  private last?: { jpeg: Buffer; path: string };

  constructor(
    private readonly dir: string,
    private readonly taskId: string,
  ) {}

  get isHeavy(): boolean {
    return this.bytes > ALLOWANCE.first + this.count * ALLOWANCE.each;
  }

  /** Returns the screenshot's path in the run's folder. */
  async save({ jpeg }: Screenshot): Promise<string> {
    // Steps that only read leave the page as it was.
    if (this.last?.jpeg.equals(jpeg)) return this.last.path;
    const file = await writeNew(join(this.dir, 'shots', `${this.taskId}-${++this.count}.jpg`), jpeg);
    this.bytes += jpeg.length;
    this.last = { jpeg, path: `shots/${basename(file)}` };
    return this.last.path;
  }
}
