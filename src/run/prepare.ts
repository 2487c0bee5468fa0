// All that can refuse a run, done before a browser starts or a file changes.
import type { RunInfo } from '../core/events.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { Lock } from '../lock/index.js';
import { createRunFolder, type RunFolder, reopenRunFolder } from '../report/index.js';
import { hiddenRows } from '../spec/rows/hidden.js';
import { type Bearing, startAfresh } from './folder/afresh.js';
import { recordOf, sumOf } from './folder/identity.js';
import { Journal } from './folder/journal.js';
import { claimOn } from './folder/owner.js';
import type { Subject } from './folder/past-run.js';
import { PastRun } from './folder/past-run.js';
import { type RunPlan, writePlan } from './folder/plan.js';
import { resume } from './folder/resume.js';
import { Roster } from './folder/roster.js';
import { tagOf } from './folder/state.js';
import { backlogOf, originOf, shardFilter, type TaskList, taskListOf } from './pool/backlog.js';
import { Lane } from './pool/lane.js';

export class Preparation {
  journal = new Journal();
  readonly lanes: Lane[] = [];
  readonly plan: RunPlan;
  private readonly lists = new Map<Spec, TaskList>();
  private bearing: Bearing = { warnings: [], replaced: [], covered: [] };
  /** The runs that are continued, and the one of them in whose folder that is done. */
  private sources: PastRun[] = [];
  private home?: PastRun;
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
    const tasks = this.lanes.reduce(
      (sum, { backlog }) => sum + (backlog ? backlog.todo.length + backlog.cutShort.length : 0),
      done,
    );
    const continues = this.sources.map(({ listing }) => listing.id).sort();
    return continues.length > 0 ? { tasks, done, continues } : { tasks };
  }

  async read(): Promise<void> {
    const { specs, settings, plan, lists } = this;
    const subjects: Subject[] = [];
    for (const spec of specs) {
      this.lanes.push(new Lane(spec, await Lock.open(spec.file)));
      const list = originOf(spec, specs) ? undefined : await taskListOf(spec);
      if (list) lists.set(spec, list);
      const record = { ...recordOf(spec, settings.out), twins: list?.twins };
      plan.specs[spec.path] = record;
      subjects.push({ spec, record, rows: list?.names });
    }
    if (settings.resume || settings.rerunFailed) await this.resume(subjects);
    else await this.start(subjects);

    for (const lane of this.lanes) {
      const list = lists.get(lane.spec);
      lists.delete(lane.spec);
      if (list) lane.backlog = backlogOf(lane.spec, list, shardFilter(lane.spec, specs, plan), this.journal);
    }
    for (const { spec, record, rows } of subjects)
      record.rows = spec.rows && rows && sumOf(rows.map((row) => row[plan.dealtBy]));
  }

  /** A new folder, or the earlier one made ready for more. */
  async openFolder(): Promise<RunFolder> {
    const { out } = this.settings;
    const folder = this.home?.listing ?? (await createRunFolder(out));
    if (!this.home) this.releases.push(await (await claimOn(folder.dir)).take());
    await reopenRunFolder(out, folder, () => {
      const state = this.journal.open(folder.dir);
      writePlan(folder.dir, this.plan);
      for (const { path } of this.specs) state.add('spec', tagOf(path));
    });
    for (const part of this.bearing.replaced) part.close();
    return folder;
  }

  /** What the user may not expect of this run. */
  *warnings(): Generator<string> {
    yield* this.bearing.warnings;
    const { kept } = this.journal;
    for (const { spec, backlog } of this.lanes) {
      const hidden = hiddenRows(spec.rows, backlog?.hidden);
      if (hidden) yield hidden;
      const gone = backlog ? kept.filter((each) => each.spec === spec.path).length - backlog.done : 0;
      if (gone > 0)
        yield `${spec.path} has ${counted(gone, 'result')} for rows that it no longer has. They are kept. A row counts as a new one if a column that the spec uses was edited.`;
      const orphans = this.journal.countOrphans(spec);
      if (orphans > 0)
        yield `${spec.path} no longer has ${counted(orphans, 'row')} that had begun to act when the run was killed. Check on the site what was done. An edited row runs as a new one.`;
    }
    const doubtful = kept.filter(({ isInterrupted }) => isInterrupted).length;
    if (doubtful > 0 && this.settings.rerunFailed)
      yield `Not run again: ${counted(doubtful, 'task')} interrupted after beginning to act. Look at the site, then run those rows by themselves, or set \`repeatable: true\`.`;
  }

  /** This run has finished, and with it those that had no other tasks. */
  finish(): void {
    for (const part of this.bearing.covered) part.close();
  }

  close(): void {
    for (const { rows } of this.lists.values()) rows.close?.();
    for (const { backlog } of this.lanes) backlog?.todo.close?.();
    for (const release of this.releases) release();
  }

  private async start(subjects: Subject[]): Promise<void> {
    const { out, fresh = false } = this.settings;
    const unfinished = await PastRun.allIn(out, subjects, ({ finished }) => !finished);
    const dealt = subjects.map((subject) => this.dealt(subject));
    this.bearing = await startAfresh(dealt, unfinished, fresh);
    this.journal = new Journal(this.specs.map((spec) => new Roster(spec)));
  }

  private async resume(subjects: Subject[]): Promise<void> {
    const { out, rerunFailed } = this.settings;
    const { rosters, sources, home, ...bearing } = await resume(subjects, out, this.plan, (subject) =>
      this.dealt(subject),
    );
    for (const run of sources) this.releases.push(await (await run.claim()).take());
    [this.sources, this.home, this.bearing] = [sources, home, bearing];
    this.journal = new Journal(rosters, rerunFailed, await home?.duration());
  }

  /** With only this shard's rows. */
  private dealt(subject: Subject): Subject {
    return { ...subject, rows: subject.rows?.filter(shardFilter(subject.spec, this.specs, this.plan)) };
  }
}
