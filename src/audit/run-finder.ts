import { UsageError } from '../core/errors.js';
import { loadRun, type StoredRun } from '../report/stored-run.js';

/** Looks through run folders, newest first, and reads each at most once. */
export class RunFinder {
  private readonly loaded = new Map<string, StoredRun>();

  constructor(private readonly dirs: string[]) {}

  /** The newest run in which a task of `spec` passed. Without `spec`, the newest run with any result. */
  async newest(spec?: string): Promise<StoredRun | undefined> {
    for (const dir of this.dirs) {
      const run = this.loaded.get(dir) ?? (await this.load(dir));
      if (!run) continue;
      this.loaded.set(dir, run);
      if (run.entries.some((entry) => !spec || (entry.spec === spec && entry.status === 'passed')))
        return run;
    }
    return undefined;
  }

  /** A damaged run is skipped, unless it is the only one. */
  private load(dir: string): Promise<StoredRun | undefined> {
    return loadRun(dir).catch((error) => {
      if (error instanceof UsageError && this.dirs.length > 1) return undefined;
      throw error;
    });
  }
}
