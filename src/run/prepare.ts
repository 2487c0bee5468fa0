// All that can refuse a run, done before a browser starts or a file changes.
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { Lock } from '../lock/index.js';
import { createRunFolder, reopenRunFolder } from '../report/index.js';
import { readManifest } from '../report/manifest.js';
import { hiddenRows } from '../spec/rows/hidden.js';
import { recordOf } from './folder/identity.js';
import { Journal } from './folder/journal.js';
import { ownRun } from './folder/owner.js';
import { type RunPlan, refuseChanges, runToContinue, writePlan } from './folder/plan.js';
import { backlogOf, originOf, shardFilter } from './pool/backlog.js';
import { Lane } from './pool/lane.js';

export class Preparation {
  journal = new Journal();
  readonly lanes: Lane[] = [];
  private readonly plan: RunPlan;
  private earlier?: Awaited<ReturnType<typeof runToContinue>>;
  private letGo?: () => void;

  constructor(
    private readonly specs: Spec[],
    private readonly settings: Settings,
  ) {
    this.plan = {
      shard: settings.shard,
      specs: Object.fromEntries(specs.map((spec) => [spec.path, recordOf(spec)])),
    };
  }

  /** How many tasks have their results from an earlier process. Undefined for a new run. */
  get done(): number | undefined {
    return this.earlier && [...this.journal.kept.values()].reduce((sum, count) => sum + count, 0);
  }

  get left(): number {
    return this.lanes.reduce(
      (sum, { backlog }) => sum + (backlog ? backlog.todo.length + backlog.cutShort.length : 0),
      0,
    );
  }

  async read(): Promise<void> {
    const { specs, settings, plan } = this;
    if (settings.resume || settings.rerunFailed) {
      this.earlier = await runToContinue(settings.out, plan);
      this.letGo = await ownRun(this.earlier.dir);
      this.journal = await Journal.read(this.earlier.dir, specs, settings.rerunFailed === true);
    }
    for (const spec of specs) {
      const lane = new Lane(spec, await Lock.open(spec.file));
      this.lanes.push(lane);
      if (originOf(spec, specs)) continue;
      lane.backlog = await backlogOf(spec, shardFilter(spec, specs, settings.shard), this.journal);
      plan.specs[spec.path] = lane.backlog.record;
    }
    if (this.earlier) refuseChanges(this.earlier.id, this.earlier.plan, plan);
  }

  /** A new folder, or the earlier one made ready for more. */
  async openFolder(): Promise<{ id: string; dir: string; startedAt: string }> {
    const { id, dir } = this.earlier ?? (await createRunFolder(this.settings.out));
    this.letGo ??= await ownRun(dir);
    if (this.earlier) await reopenRunFolder(this.settings.out, dir, () => this.journal.reopen());
    writePlan(dir, this.plan);
    return { id, dir, startedAt: readManifest(dir).startedAt };
  }

  /** What the user may not expect of the run. */
  *warnings(): Generator<string> {
    const { kept, doubtful } = this.journal;
    for (const { spec, backlog } of this.lanes) {
      const hidden = hiddenRows(spec.rows, backlog?.hidden);
      if (hidden) yield hidden;
      const gone = backlog ? (kept.get(spec.path) ?? 0) - backlog.done : 0;
      if (gone > 0)
        yield `${spec.path} has ${counted(gone, 'result')} for rows that it no longer has. They are kept. A row that was edited counts as a new one.`;
    }
    if (doubtful > 0 && this.settings.rerunFailed)
      yield `Not run again: ${counted(doubtful, 'task')} interrupted after beginning to act. Look at the site, then run those rows by themselves, or set \`repeatable: true\`.`;
  }

  close(): void {
    for (const { backlog } of this.lanes) backlog?.todo.close?.();
    this.letGo?.();
  }
}
