import { existsSync } from 'node:fs';
import { MASK } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import { compile, mayAct, walk } from '../../machine/compile.js';
import { readResults } from '../../report/stored-run.js';
import { type RowName, type SpecRecord, splitCells, traitsOf } from './identity.js';
import type { PastRun } from './past-run.js';
import type { TaskRecord } from './roster.js';
import { tagOf } from './state.js';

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
