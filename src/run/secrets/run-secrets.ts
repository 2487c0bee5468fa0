import type { Reporter, RunEvent } from '../../core/events.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { foreseeSecrets, registerSpec, registryFor, rowsOf } from './foresight.js';
import { mask } from './mask.js';
import { fieldName, PasswordFields } from './password-fields.js';
import type { Registry } from './registry.js';

/** Fills a run's registry from all its specs and rows, and lets no event out unmasked. */
export class RunSecrets {
  readonly registry: Registry;
  /** In the order in which they became known. */
  private readonly ofRows: string[] = [];
  /** How many of those each worker has been sent. */
  private readonly sent = new Map<string, number>();
  private readonly scans = new Map<string, Promise<void>>();
  private fields?: PasswordFields;

  constructor(
    private readonly specs: Spec[],
    private readonly settings: Settings,
  ) {
    this.registry = registryFor(specs, settings);
  }

  /** Reads every row, whatever its shard and whether or not it is still to do. */
  async readRows(specs = this.specs): Promise<void> {
    const { registry, settings } = this;
    for (const spec of specs) {
      const typesPassword = this.typesPassword(spec);
      const common = registerSpec(spec, settings.env, registry, typesPassword);
      const add = (secret: string) => !common.has(secret) && registry.add(secret) && this.ofRows.push(secret);
      for await (const row of rowsOf(spec))
        foreseeSecrets({ spec, row }, settings.env, { add }, typesPassword);
    }
  }

  /** Once the run has its folder, where an earlier process may have left what it found out. */
  async open(dir: string): Promise<void> {
    this.fields = new PasswordFields(dir);
    if (this.settings.resume || this.settings.rerunFailed) this.fields.recall();
    if (!this.fields.isEmpty) await this.readRows();
  }

  /** Every reporter of the run must be behind one of these. */
  guard(reporter: Reporter): Reporter {
    return {
      onEvent: (event) => {
        if (event.type !== 'password.found') return reporter.onEvent(this.masked(event));
        if (this.fields?.add(event.field))
          this.scans.set(event.field, this.readRows(this.specs.filter(({ path }) => path === event.spec)));
        return this.scans.get(event.field);
      },
    };
  }

  /** The rows' secrets that a worker of the queue has yet to be told, since its pages may show any of them. */
  newsFor(worker: string): string[] {
    const news = this.ofRows.slice(this.sent.get(worker));
    this.sent.set(worker, this.ofRows.length);
    return news;
  }

  private typesPassword(spec: Spec): (step: Step) => boolean {
    return (step) => this.fields?.has(fieldName(spec, step)) ?? false;
  }

  private masked(event: RunEvent): RunEvent {
    if (event.type === 'run.started') return event;
    const task =
      event.type === 'task.ended' ? event.result : event.type === 'task.started' ? event.task : undefined;
    if (!task?.row || this.fields?.isEmpty) return mask(event, this.registry.redactor);
    // A PIN is told from other numbers only in its own task, which may never have come to type it.
    const redactor = new Redactor(this.registry);
    const spec = this.specs.find(({ path }) => path === task.spec);
    if (spec) foreseeSecrets({ spec, row: task.row }, this.settings.env, redactor, this.typesPassword(spec));
    return mask(event, redactor);
  }
}
