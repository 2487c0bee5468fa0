// An earlier run, read only as far as it bears on the specs at hand.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { listRuns, type RunListing } from '../../report/index.js';
import { refuseNewerRun } from '../../report/manifest.js';
import { Damage } from '../../report/read-json.js';
import { type Ledger, MARKS_FILE, readLedger } from './ledger.js';
import { type Claim, claimOn } from './owner.js';
import { Part, type Subject } from './part.js';
import { pathsOf, planFile, type RunPlan, readPlan } from './plan.js';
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
