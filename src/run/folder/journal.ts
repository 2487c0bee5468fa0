// What a run's folder knows of its tasks: which have ended, and which have begun to act.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskResult } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import { appendJsonLine, jsonLines, replaceFile } from '../../report/disk.js';
import { type Entry, loadRun, REPLACED_FILE, RESULTS_FILE, type StoredRun } from '../../report/stored-run.js';
import { Tally } from './tally.js';

const MARKS_FILE = 'marks.jsonl';

export class Journal {
  readonly tally = new Tally();
  /** How many results of each spec stand from before. */
  readonly kept = new Map<string, number>();
  /** Of those, the tasks that were interrupted after they had begun to act. */
  doubtful = 0;
  /** How long the run had taken before this process. */
  earlierMs = 0;
  private readonly done = new Set<string>();
  private marked = new Set<string>();
  private earlier?: { run: StoredRun; kept: Entry[]; replaced: Entry[] };

  /** Reads a run that is to be continued, and changes nothing in it. */
  static async read(dir: string, specs: Spec[], rerunFailed: boolean): Promise<Journal> {
    const journal = new Journal();
    const run = await loadRun(dir);
    const repeatable = new Set(specs.filter(({ pacing }) => pacing.repeatable).map(({ path }) => path));
    journal.marked = new Set(readMarks(dir));
    journal.earlier = { run, kept: [], replaced: [] };
    journal.earlierMs = run.overview.ms;
    let index = 0;
    for (const result of run.read(run.entries)) {
      const again = runsAgain(result, repeatable.has(result.spec), rerunFailed);
      journal.earlier[again ? 'replaced' : 'kept'].push(run.entries[index++] as Entry);
      journal.marked.delete(result.id);
      if (!again) journal.keep(result);
    }
    return journal;
  }

  isDone(id: string): boolean {
    return this.done.has(id);
  }

  isMarked(id: string): boolean {
    return this.marked.has(id);
  }

  /** On the disk itself when this returns, so that even a power cut cannot have the task done twice. */
  mark(dir: string, id: string): void {
    if (this.marked.has(id)) return;
    appendJsonLine(join(dir, MARKS_FILE), id, { flush: true });
    this.marked.add(id);
  }

  end(result: TaskResult): void {
    this.marked.delete(result.id);
    this.tally.add(result);
  }

  /**
   * Sets aside the results that are to be replaced, and drops a torn last line. A kill at any point leaves a
   * folder that can be resumed: the marks of ended tasks go first, while their results still speak for them.
   */
  reopen(): void {
    if (!this.earlier) return;
    const { run, kept, replaced } = this.earlier;
    this.earlier = undefined;
    replaceFile(join(run.dir, MARKS_FILE), jsonLines(this.marked), { flush: true });
    for (const result of run.read(replaced.filter(({ status }) => status !== 'skipped')))
      appendJsonLine(join(run.dir, REPLACED_FILE), result);
    replaceFile(join(run.dir, RESULTS_FILE), jsonLines(run.read(kept)), { flush: true });
  }

  private keep(result: TaskResult): void {
    this.done.add(result.id);
    this.tally.add(result, { isEarlier: true });
    this.kept.set(result.spec, (this.kept.get(result.spec) ?? 0) + 1);
    if (result.error?.code === 'INTERRUPTED') this.doubtful++;
  }
}

function runsAgain({ status, error, acted }: TaskResult, repeatable: boolean, rerunFailed: boolean): boolean {
  if (status === 'passed') return false;
  if (status === 'skipped') return true;
  const isHarmless = repeatable || !acted;
  // Nobody saw how an interrupted task ended, so not even --rerun-failed may take it for undone.
  if (error?.code === 'INTERRUPTED') return isHarmless;
  return rerunFailed || (status === 'error' && isHarmless);
}

/** A mark that was torn had not yet let its task act. */
function readMarks(dir: string): string[] {
  const file = join(dir, MARKS_FILE);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}
