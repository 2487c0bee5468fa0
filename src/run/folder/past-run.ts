import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { MASK } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import { compile, mayAct, walk } from '../../machine/compile.js';
import { listRuns, type RunListing } from '../../report/index.js';
import { refuseNewerRun } from '../../report/manifest.js';
import { Damage } from '../../report/read-json.js';
import { readResults } from '../../report/stored-run.js';
import { type RowName, type SpecRecord, splitCells, traitsOf } from './identity.js';
import { type Ledger, MARKS_FILE, readLedger } from './ledger.js';
import { type Claim, claimOn } from './owner.js';
import { pathsOf, planFile, type RunPlan, readPlan } from './plan.js';
import type { TaskRecord } from './roster.js';
import { RunState, tagOf } from './state.js';

export class PastRun {
  readonly state: RunState;
  readonly plan?: RunPlan;
  /** Why its plan cannot be read. That concerns only the specs that it holds. */
  private readonly trouble?: UsageError;
  private reading?: Promise<Ledger>;
  private claiming?: Promise<Claim>;

  /** Newest first. */
  static async allIn(
    out: string,
    subjects: Subject[],
    isWanted = (_: RunListing) => true,
  ): Promise<PastRun[]> {
    return (await listRuns(out))
      .filter(isWanted)
      .reverse()
      .map((run) => new PastRun(run, subjects));
  }

  constructor(
    readonly listing: RunListing,
    private readonly subjects: Subject[] = [],
  ) {
    const { dir } = listing;
    this.state = new RunState(dir);
    try {
      this.plan = readPlan(dir);
      const hadPlan = this.state.all('spec').length > 0 || this.isVersion1WithMarks;
      if (!this.plan && hadPlan) this.trouble = new Damage(planFile(dir), 'it is missing');
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.trouble = error;
    }
  }

  /** Whether it has work left that no later run has taken over or given up. */
  get isOpen(): boolean {
    if (this.listing.finished) return false;
    const tags = this.plan ? pathsOf(this.plan).map(tagOf) : this.state.all('spec');
    if (tags.length === 0) return this.trouble !== undefined;
    return tags.some((tag) => !this.state.has('closed', tag));
  }

  /** Made before its tasks are read, so that whoever comes in between is noticed. */
  claim(): Promise<Claim> {
    this.claiming ??= claimOn(this.listing.dir);
    return this.claiming;
  }

  ledger(): Promise<Ledger> {
    this.reading ??= this.read();
    return this.reading;
  }

  /** How long it has taken so far. */
  async duration(): Promise<number> {
    const { ms, startedAt } = this.listing;
    return ms ?? Math.max(0, (await this.ledger()).endedAt - Date.parse(startedAt));
  }

  /** Its part for this spec, however that was named. Undefined if it has none, or that is closed. */
  async partFor(subject: Subject): Promise<Part | undefined> {
    const path = await this.pathOf(subject);
    return path === undefined || this.state.has('closed', tagOf(path))
      ? undefined
      : new Part(this, path, subject);
  }

  refuseDamage(): void {
    refuseNewerRun(this.listing.dir);
    if (this.trouble) throw this.trouble;
    if (this.plan?.version !== undefined && this.state.marks === undefined)
      throw new Damage(this.state.folder, 'the count of the tasks that acted is missing');
  }

  private get isVersion1WithMarks(): boolean {
    return this.state.marks === undefined && existsSync(join(this.listing.dir, MARKS_FILE));
  }

  private async read(): Promise<Ledger> {
    await this.claim();
    const ledger = await readLedger(this.listing.dir, this.state);
    const strays = new Map(ledger.tasks.filter(({ spec }) => !spec).map((task) => [task.name, task]));
    for (const { spec, rows = [] } of strays.size > 0 ? this.subjects : []) {
      for (const stray of rows.flatMap(({ name }) => strays.get(name) ?? [])) stray.spec = spec.path;
    }
    return ledger;
  }

  private async pathOf({ spec, record }: Subject): Promise<string | undefined> {
    const { plan, state } = this;
    if (plan) {
      const paths = pathsOf(plan);
      return (
        paths.find((path) => plan.specs[path]?.place === record.place) ??
        paths.find((path) => path === spec.path)
      );
    }
    if (!this.trouble) return undefined;
    if (state.marks !== undefined) return state.has('spec', tagOf(spec.path)) ? spec.path : undefined;
    // In version 1, only its tasks tell whose run it was. If they cannot be read either, it may be anyone's.
    const isOurs = await this.ledger().then(
      ({ tasks }) => tasks.some((task) => task.spec === spec.path),
      () => true,
    );
    return isOurs ? spec.path : undefined;
  }
}

/** A spec as it is today. */
export interface Subject {
  spec: Spec;
  record: SpecRecord;
  /** Left out while they are still to come from another spec. */
  rows?: RowName[];
}

/** What one run has of one spec. */
export class Part {
  private reading?: Promise<TaskRecord[]>;

  /** `path` is the spec's in that run. */
  constructor(
    readonly run: PastRun,
    readonly path: string,
    private readonly subject: Subject,
  ) {}

  get id(): string {
    return this.run.listing.id;
  }

  get record(): SpecRecord | undefined {
    return this.run.plan?.specs[this.path];
  }

  get isSameSpec(): boolean {
    const { digest, content } = this.subject.record;
    return this.record?.digest === digest || this.record?.content === content;
  }

  get isSameFile(): boolean {
    return this.record?.file === this.subject.record.file;
  }

  /** Throws if the folder is too damaged to tell what was done. */
  tasks(): Promise<TaskRecord[]> {
    this.reading ??= this.read();
    return this.reading;
  }

  close(): void {
    // It may have been cleaned away meanwhile.
    if (existsSync(this.run.listing.dir)) this.run.state.add('closed', tagOf(this.path));
  }

  private async read(): Promise<TaskRecord[]> {
    this.run.refuseDamage();
    const { spec, rows = [] } = this.subject;
    const names = new Set(rows.map(({ name }) => name));
    const { states, cleanup } = compile(spec);
    const acting = walk([...states, ...cleanup]).flatMap(({ state }) => (state.changes ? state.id : []));
    const { tasks } = await this.run.ledger();
    // A mark of no known spec may be that of any spec that acts.
    const takesStrays = mayAct(spec);
    const own = tasks.filter((task) => (task.spec ? task.spec === this.path : takesStrays));
    return own.map(({ spec: _, steps = [], ...task }) => ({
      ...task,
      ...(task.key === undefined && !names.has(task.name) && this.traitsShownBy(task)),
      // Version 1 does not count its marks, so the events must tell if some are lost.
      isMarked: task.isMarked || steps.some((id) => acting.includes(id)),
    }));
  }

  private traitsShownBy({ ending }: TaskRecord): Omit<RowName, 'name'> | undefined {
    const { spec } = this.subject;
    if (!spec.rows) return traitsOf(spec);
    // Version 1 read a workbook's cells without their formats, so the same rows may read otherwise now.
    const isReadOtherwise =
      this.run.plan?.version === undefined && /\.xls[xm]$/i.test(this.record?.file ?? '');
    if (!ending || isReadOtherwise) return undefined;
    const [result] = readResults(ending.dir, [ending.entry]);
    const isMasked = JSON.stringify(splitCells(spec, result?.row ?? {}).used).includes(MASK);
    return isMasked ? undefined : traitsOf(spec, result?.row);
  }
}
