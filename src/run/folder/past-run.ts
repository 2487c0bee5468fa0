import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { MASK } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import { compile, mayAct, walk } from '../../machine/compile.js';
import type { RunListing } from '../../report/index.js';
import { refuseNewerRun } from '../../report/manifest.js';
import { DamagedFileError } from '../../report/read-json.js';
import { readResults } from '../../report/stored-run.js';
import { type Claim, claimOn } from './owner.js';
import { pathsOf, planFile, type RunPlan, readPlan } from './run-inputs.js';
import { RunState, tagOf } from './state.js';
import { MARKS_FILE, readStoredTasks, type StoredTasks } from './stored-tasks.js';
import { type RowIdentity, rowHashesOf, type SpecRecord, splitCells } from './task-identity.js';
import type { TaskRecord } from './task-table.js';

export class PastRun {
  readonly state: RunState;
  readonly plan?: RunPlan;
  /** Why its plan cannot be read. This blocks only the specs that the run has. */
  private readonly planError?: UsageError;
  private reading?: Promise<StoredTasks>;
  private claiming?: Promise<Claim>;

  constructor(
    readonly listing: RunListing,
    private readonly currentSpecs: CurrentSpec[] = [],
  ) {
    const { dir } = listing;
    this.state = new RunState(dir);
    try {
      this.plan = readPlan(dir);
      const hadPlan = this.state.all('spec').length > 0 || this.isVersion1WithMarks;
      if (!this.plan && hadPlan) this.planError = new DamagedFileError(planFile(dir), 'it is missing');
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.planError = error;
    }
  }

  /** Whether it has work left that no later run has taken over or given up. */
  get isOpen(): boolean {
    if (this.listing.finished) return false;
    const tags = this.plan ? pathsOf(this.plan).map(tagOf) : this.state.all('spec');
    if (tags.length === 0) return this.planError !== undefined;
    return tags.some((tag) => !this.state.has('closed', tag));
  }

  /** Made before the tasks are read, so that a process that takes the folder in between is noticed. */
  claim(): Promise<Claim> {
    this.claiming ??= claimOn(this.listing.dir);
    return this.claiming;
  }

  stored(): Promise<StoredTasks> {
    this.reading ??= this.read();
    return this.reading;
  }

  /** How long it has taken so far. */
  async duration(): Promise<number> {
    const { ms, startedAt } = this.listing;
    return ms ?? Math.max(0, (await this.stored()).endedAt - Date.parse(startedAt));
  }

  /** Finds the spec under any path that it was run with. Undefined if it is not in this run, or is closed. */
  async findSpec(current: CurrentSpec): Promise<PastSpec | undefined> {
    const path = await this.pathOf(current);
    return path === undefined || this.state.has('closed', tagOf(path))
      ? undefined
      : new PastSpec(this, path, current);
  }

  refuseDamage(): void {
    refuseNewerRun(this.listing.dir);
    if (this.planError) throw this.planError;
    if (this.plan?.version !== undefined && this.state.marks === undefined)
      throw new DamagedFileError(this.state.folder, 'the count of the tasks that acted is missing');
  }

  private get isVersion1WithMarks(): boolean {
    return this.state.marks === undefined && existsSync(join(this.listing.dir, MARKS_FILE));
  }

  private async read(): Promise<StoredTasks> {
    await this.claim();
    const stored = await readStoredTasks(this.listing.dir, this.state);
    const withoutSpec = new Map(stored.tasks.filter(({ spec }) => !spec).map((task) => [task.name, task]));
    for (const { spec, rows = [] } of withoutSpec.size > 0 ? this.currentSpecs : []) {
      for (const task of rows.flatMap(({ name }) => withoutSpec.get(name) ?? [])) task.spec = spec.path;
    }
    return stored;
  }

  private async pathOf({ spec, record }: CurrentSpec): Promise<string | undefined> {
    const { plan, state } = this;
    if (plan) {
      const paths = pathsOf(plan);
      return (
        paths.find((path) => plan.specs[path]?.place === record.place) ??
        paths.find((path) => path === spec.path)
      );
    }
    if (!this.planError) return undefined;
    if (state.marks !== undefined) return state.has('spec', tagOf(spec.path)) ? spec.path : undefined;
    // In version 1, only the tasks show which specs ran. If they cannot be read either, it may be any spec.
    const isOurs = await this.stored().then(
      ({ tasks }) => tasks.some((task) => task.spec === spec.path),
      () => true,
    );
    return isOurs ? spec.path : undefined;
  }
}

/** A spec as it is now, which may differ from what an earlier run had. */
export interface CurrentSpec {
  spec: Spec;
  record: SpecRecord;
  /** Undefined until the spec that provides them has run. */
  rows?: RowIdentity[];
}

/** One spec in one earlier run. */
export class PastSpec {
  private reading?: Promise<TaskRecord[]>;

  /** `path` is the path that the spec had in that run. */
  constructor(
    readonly run: PastRun,
    readonly path: string,
    readonly current: CurrentSpec,
  ) {}

  get id(): string {
    return this.run.listing.id;
  }

  get record(): SpecRecord | undefined {
    return this.run.plan?.specs[this.path];
  }

  get isSameSpec(): boolean {
    const { digest, content } = this.current.record;
    return this.record?.digest === digest || this.record?.content === content;
  }

  get repeatsAlike(): boolean {
    return this.record?.repeatEach === this.current.record.repeatEach;
  }

  get isSameFile(): boolean {
    return this.record?.file === this.current.record.file;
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
    const { spec, rows = [] } = this.current;
    const names = new Set(rows.map(({ name }) => name));
    const { states, cleanup } = compile(spec);
    const acting = walk([...states, ...cleanup]).flatMap(({ state }) => (state.changes ? state.id : []));
    const { tasks } = await this.run.stored();
    // A mark whose spec is unknown may belong to any spec that acts.
    const takesUnknown = mayAct(spec);
    const own = tasks.filter((task) => (task.spec ? task.spec === this.path : takesUnknown));
    return own.map(({ spec: _, steps = [], ...task }) => ({
      ...task,
      ...(task.key === undefined && !names.has(task.name) && this.rowHashesFromResult(task)),
      // Version 1 does not count its marks, so the events must tell if some are lost.
      isMarked: task.isMarked || steps.some((id) => acting.includes(id)),
    }));
  }

  private rowHashesFromResult({ outcome }: TaskRecord): Omit<RowIdentity, 'name'> | undefined {
    const { spec } = this.current;
    if (!spec.rows) return rowHashesOf(spec);
    // Version 1 ignored a workbook's number formats, so the same rows may have other values now.
    const mayDiffer = this.run.plan?.version === undefined && /\.xls[xm]$/i.test(this.record?.file ?? '');
    if (!outcome || mayDiffer) return undefined;
    const [result] = readResults(outcome.dir, [outcome.entry]);
    const isMasked = JSON.stringify(splitCells(spec, result?.row ?? {}).used).includes(MASK);
    return isMasked ? undefined : rowHashesOf(spec, result?.row);
  }
}
