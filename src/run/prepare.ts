// All that can refuse a run, done before a browser starts or a file changes.
import { UsageError } from '../core/errors.js';
import type { RunInfo } from '../core/events.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { Lock } from '../lock/index.js';
import { createRunFolder, type RunFolder, reopenRunFolder } from '../report/index.js';
import { type Bearing, startAfresh } from './folder/afresh.js';
import { digestOf, placeOf, sumOf } from './folder/identity.js';
import { Journal } from './folder/journal.js';
import { withWayOut } from './folder/overlap.js';
import { claimOn } from './folder/owner.js';
import { type Part, PastRun, type Subject } from './folder/past-run.js';
import { pathsOf, type RunPlan, writePlan } from './folder/plan.js';
import { inherit, type Lineage, lineageOf, nothingToContinue } from './folder/resume.js';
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
      const file = spec.rows?.source.kind === 'file' ? spec.rows.source.path : undefined;
      const record = { digest: digestOf(spec), place: placeOf(spec, settings.out), file, twins: list?.twins };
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
      const gone = backlog ? kept.filter((each) => each.spec === spec.path).length - backlog.done : 0;
      if (gone > 0)
        yield `${spec.path} has ${counted(gone, 'result')} for rows that it no longer has. They are kept. A row counts as a new one if a column that the spec uses was edited.`;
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
    const { out, shard, rerunFailed } = this.settings;
    const runs = await PastRun.allIn(out, subjects);
    const lineages = new Map<Subject, Lineage>();
    const rosters: Roster[] = [];
    const sources: Part[] = [];
    try {
      for (const subject of subjects) lineages.set(subject, await lineageOf(subject, runs, shard));
      for (const [subject, { base }] of lineages) this.keepDealing(subject, base);
      for (const [subject, lineage] of lineages) {
        const found = await inherit(this.dealt(subject), lineage);
        rosters.push(found.roster);
        sources.push(...found.sources);
        this.bearing.covered.push(...found.covered);
        this.bearing.warnings.push(...found.warnings);
      }
    } catch (error) {
      throw withWayOut(error);
    }
    const bases = [...lineages.values()].flatMap(({ base }) => base ?? []);
    if (bases.length === 0) throw nothingToContinue(out, runs);
    this.sources = runs.filter((run) => sources.some((part) => part.run === run));
    for (const run of this.sources) this.releases.push(await (await run.claim()).take());

    // A folder holds one run's specs under one set of paths. If they are not all here, a new one takes these over.
    const newest = runs.find((run) => bases.some((base) => base.run === run));
    const isHere = (path: string) => {
      const base = [...lineages].find(([{ spec }]) => spec.path === path)?.[1].base;
      return base?.run === newest && base?.path === path;
    };
    this.home = newest?.plan && pathsOf(newest.plan).every(isHere) ? newest : undefined;
    this.bearing.replaced = bases.filter(({ run }) => run !== this.home);
    this.journal = new Journal(rosters, rerunFailed, await this.home?.duration());
  }

  /** The shards of a job must all deal its rows in one way, or a row would be in two. */
  private keepDealing({ spec, rows }: Subject, base?: Part): void {
    if (!this.plan.shard || base?.run.plan?.dealtBy !== 'name') return;
    this.plan.dealtBy = 'name';
    if (spec.rows && rows && base.record?.rows !== sumOf(rows.map(({ name }) => name)))
      throw new UsageError(
        `Run ${base.id} cannot be continued: an earlier taskrun dealt the rows of ${spec.path} to shards by all their values, and some have changed. Put them back as they were.`,
      );
  }

  /** With only this shard's rows. */
  private dealt(subject: Subject): Subject {
    return { ...subject, rows: subject.rows?.filter(shardFilter(subject.spec, this.specs, this.plan)) };
  }
}
