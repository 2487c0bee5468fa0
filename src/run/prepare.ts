// Everything that can refuse a run. It happens before a browser starts or a file changes.
import { UsageError } from '../core/errors.js';
import type { RunInfo } from '../core/events.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { Lock } from '../lock/index.js';
import { createRunFolder, listRuns, type RunFolder, reopenRunFolder } from '../report/index.js';
import { hiddenRows } from '../spec/rows/hidden.js';
import { copyPageLog, pageLogOf } from './crawl/page-log.js';
import { Journal } from './folder/journal.js';
import { checkNewRun, type Takeover } from './folder/new-run-guard.js';
import { claimOn } from './folder/owner.js';
import { type CurrentSpec, PastRun } from './folder/past-run.js';
import { type Resumption, resume } from './folder/resume.js';
import { type RunPlan, writePlan } from './folder/run-inputs.js';
import { tagOf } from './folder/state.js';
import { checksumOf, recordOf } from './folder/task-identity.js';
import { TaskTable } from './folder/task-table.js';
import { backlogOf, rowProviderOf, shardFilter, type TaskList, taskListOf } from './pool/backlog.js';
import { SpecQueue } from './pool/spec-queue.js';

export class Preparation {
  journal = new Journal();
  readonly queues: SpecQueue[] = [];
  readonly plan: RunPlan;
  private readonly lists = new Map<Spec, TaskList>();
  private takeover: Takeover & Partial<Resumption> = { warnings: [], replaced: [], covered: [] };
  private readonly releases: (() => void)[] = [];

  constructor(
    private readonly specs: Spec[],
    private readonly settings: Settings,
    private readonly isDryRun = false,
  ) {
    this.plan = { shard: settings.shard, dealtBy: 'key', specs: {} };
  }

  /** How many tasks there are, as far as their rows are known. */
  get size(): Pick<RunInfo, 'tasks' | 'done' | 'continues' | 'crawls'> {
    const done = this.journal.kept.length;
    const tasks = this.queues.reduce((sum, queue) => sum + queue.pendingCount, done);
    const continues = this.takeover.sources?.map(({ listing }) => listing.id).sort() ?? [];
    const crawls = this.specs.some(({ crawl }) => crawl) || undefined;
    return continues.length > 0 ? { tasks, done, continues, crawls } : { tasks, crawls };
  }

  /** The folder of the run that a resume continues. */
  get continuedDir(): string | undefined {
    const { reused, sources = [] } = this.takeover;
    return (reused ?? sources.toSorted((a, b) => (a.listing.id < b.listing.id ? 1 : -1))[0])?.listing.dir;
  }

  /** Whether any task may run. Rows that come from a spec which is done are unknown, so they count. */
  get hasTasks(): boolean {
    const { tasks, done = 0 } = this.size;
    return tasks > done || this.queues.some(({ backlog }) => !backlog);
  }

  async read(): Promise<void> {
    const { specs, settings, plan, lists } = this;
    const currentSpecs: CurrentSpec[] = [];
    for (const spec of specs) {
      this.queues.push(new SpecQueue(spec, await Lock.open(spec.file)));
      if (spec.crawl && settings.repeatEach)
        throw new UsageError(`${spec.path} is a crawl, which opens each page once. Leave --repeat-each out.`);
      const list =
        spec.crawl || rowProviderOf(spec, specs) ? undefined : await taskListOf(spec, settings.repeatEach);
      if (list) lists.set(spec, list);
      const record = { ...recordOf(spec, settings.out), twins: list?.twins, repeatEach: settings.repeatEach };
      plan.specs[spec.path] = record;
      currentSpecs.push({ spec, record, rows: list?.names });
    }
    await this.readPastRuns(currentSpecs);

    for (const queue of this.queues) {
      const list = lists.get(queue.spec);
      lists.delete(queue.spec);
      if (list)
        queue.backlog = backlogOf(queue.spec, list, shardFilter(queue.spec, specs, plan), this.journal);
    }
    for (const { spec, record, rows } of currentSpecs)
      record.rows = spec.rows && rows && checksumOf(rows.map((row) => row[plan.dealtBy]));
  }

  /** A new folder, or the earlier one made ready for more. */
  async openFolder(): Promise<RunFolder> {
    const { out } = this.settings;
    const { reused } = this.takeover;
    const folder = reused?.listing ?? (await createRunFolder(out));
    if (!reused) this.releases.push(await (await claimOn(folder.dir)).take());
    await reopenRunFolder(out, folder, () => {
      // Before the results, whose tasks will not find their pages again.
      for (const { run, path, current } of this.takeover.sources ? this.takeover.replaced : [])
        copyPageLog(pageLogOf(run.listing.dir, path), pageLogOf(folder.dir, current.spec.path));
      const state = this.journal.open(folder.dir);
      writePlan(folder.dir, this.plan);
      for (const { path } of this.specs) state.add('spec', tagOf(path));
    });
    for (const past of this.takeover.replaced) past.close();
    return folder;
  }

  *warnings(): Generator<string> {
    yield* this.takeover.warnings;
    const { kept } = this.journal;
    for (const { spec, backlog } of this.queues) {
      const hidden = hiddenRows(spec.rows, backlog?.hidden);
      if (hidden) yield hidden;
      const gone = backlog ? kept.filter((each) => each.spec === spec.path).length - backlog.done : 0;
      if (gone > 0)
        yield `${spec.path} has ${counted(gone, 'result')} for rows that it no longer has. They are kept. A row counts as a new one if a column that the spec uses was edited.`;
      const dropped = this.journal.countDropped(spec);
      if (dropped > 0)
        yield `${spec.path} no longer has ${counted(dropped, 'row')} that had not passed. This run does not count them.`;
      const orphans = this.journal.countOrphans(spec);
      if (orphans > 0)
        yield `${spec.path} no longer has ${counted(orphans, 'row')} that had begun to act when the run was killed. Check on the site what was done. An edited row runs as a new one.`;
    }
    const interrupted = kept.filter(({ isInterrupted }) => isInterrupted).length;
    if (interrupted > 0 && this.settings.rerunFailed)
      yield `Not run again: ${counted(interrupted, 'task')} interrupted after beginning to act. Look at the site, then run those rows by themselves, or set \`repeatable: true\`.`;
  }

  /** Closes the earlier runs whose tasks this run has now finished. */
  finish(): void {
    for (const past of this.takeover.covered) past.close();
  }

  close(): void {
    for (const { rows } of this.lists.values()) rows.close?.();
    for (const { backlog } of this.queues) backlog?.todo.close?.();
    for (const release of this.releases) release();
  }

  private async readPastRuns(specs: CurrentSpec[]): Promise<void> {
    const { out, rerunFailed, fresh = false } = this.settings;
    const isResume = this.settings.resume || rerunFailed;
    const listings = (await listRuns(out)).filter(({ finished }) => isResume || !finished);
    const runs = listings.reverse().map((run) => new PastRun(run, specs));
    const onlyThisShard = (current: CurrentSpec) => ({
      ...current,
      rows: current.rows?.filter(shardFilter(current.spec, this.specs, this.plan)),
    });
    this.takeover = isResume
      ? await resume(specs, runs, out, this.plan, onlyThisShard)
      : await checkNewRun(specs.map(onlyThisShard), runs, fresh);
    const { sources = [], reused, tables = this.specs.map((spec) => new TaskTable(spec)) } = this.takeover;
    for (const run of sources) {
      const claim = await run.claim();
      // Taking a folder writes to it, unless it is refused.
      if (!this.isDryRun || claim.holder) this.releases.push(await claim.take());
    }
    this.journal = new Journal(tables, rerunFailed, await reused?.duration());
  }
}
