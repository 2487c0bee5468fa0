// Everything that can refuse a run. It happens before a browser starts or a file changes.
import type { RunInfo } from '../core/events.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { Lock } from '../lock/index.js';
import {
  createRunFolder,
  listRuns,
  type RunFolder,
  type RunListing,
  reopenRunFolder,
} from '../report/index.js';
import { hiddenRows } from '../spec/rows/hidden.js';
import { checksumOf, recordOf } from './folder/identity.js';
import { Journal } from './folder/journal.js';
import { checkNewRun, type Takeover } from './folder/new-run-guard.js';
import { claimOn } from './folder/owner.js';
import { type CurrentSpec, PastRun } from './folder/past-run.js';
import { type RunPlan, writePlan } from './folder/plan.js';
import { resume } from './folder/resume.js';
import { tagOf } from './folder/state.js';
import { TaskTable } from './folder/task-table.js';
import { backlogOf, rowProviderOf, shardFilter, type TaskList, taskListOf } from './pool/backlog.js';
import { SpecQueue } from './pool/spec-queue.js';

export class Preparation {
  journal = new Journal();
  readonly queues: SpecQueue[] = [];
  readonly plan: RunPlan;
  private readonly lists = new Map<Spec, TaskList>();
  private takeover: Takeover = { warnings: [], replaced: [], covered: [] };
  /** The runs that are continued, and the one whose folder is reused. */
  private sources: PastRun[] = [];
  private reused?: PastRun;
  private readonly releases: (() => void)[] = [];

  constructor(
    private readonly specs: Spec[],
    private readonly settings: Settings,
  ) {
    this.plan = { shard: settings.shard, dealtBy: 'key', specs: {} };
  }

  /** How many tasks there are, as far as their rows are known. */
  get size(): Pick<RunInfo, 'tasks' | 'done' | 'continues'> {
    const done = this.journal.kept.length;
    const tasks = this.queues.reduce((sum, queue) => sum + queue.pendingCount, done);
    const continues = this.sources.map(({ listing }) => listing.id).sort();
    return continues.length > 0 ? { tasks, done, continues } : { tasks };
  }

  async read(): Promise<void> {
    const { specs, settings, plan, lists } = this;
    const currentSpecs: CurrentSpec[] = [];
    for (const spec of specs) {
      this.queues.push(new SpecQueue(spec, await Lock.open(spec.file)));
      const list = rowProviderOf(spec, specs) ? undefined : await taskListOf(spec);
      if (list) lists.set(spec, list);
      const record = { ...recordOf(spec, settings.out), twins: list?.twins };
      plan.specs[spec.path] = record;
      currentSpecs.push({ spec, record, rows: list?.names });
    }
    const newestFirst = (await listRuns(settings.out)).reverse();
    if (settings.resume || settings.rerunFailed) await this.resume(currentSpecs, newestFirst);
    else await this.start(currentSpecs, newestFirst);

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
    const folder = this.reused?.listing ?? (await createRunFolder(out));
    if (!this.reused) this.releases.push(await (await claimOn(folder.dir)).take());
    await reopenRunFolder(out, folder, () => {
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

  private async start(currentSpecs: CurrentSpec[], listings: RunListing[]): Promise<void> {
    const unfinished = listings
      .filter(({ finished }) => !finished)
      .map((run) => new PastRun(run, currentSpecs));
    const inShard = currentSpecs.map(this.onlyThisShard);
    this.takeover = await checkNewRun(inShard, unfinished, this.settings.fresh ?? false);
    this.journal = new Journal(this.specs.map((spec) => new TaskTable(spec)));
  }

  private async resume(currentSpecs: CurrentSpec[], listings: RunListing[]): Promise<void> {
    const { out, rerunFailed } = this.settings;
    const runs = listings.map((run) => new PastRun(run, currentSpecs));
    const { tables, sources, reused, ...takeover } = await resume(
      currentSpecs,
      runs,
      out,
      this.plan,
      this.onlyThisShard,
    );
    for (const run of sources) this.releases.push(await (await run.claim()).take());
    [this.sources, this.reused, this.takeover] = [sources, reused, takeover];
    this.journal = new Journal(tables, rerunFailed, await reused?.duration());
  }

  private readonly onlyThisShard = (current: CurrentSpec): CurrentSpec => ({
    ...current,
    rows: current.rows?.filter(shardFilter(current.spec, this.specs, this.plan)),
  });
}
