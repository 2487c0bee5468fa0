import type { Reporter, RunEvent } from '../../core/events.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { collectSecrets, registerSpec, registryFor, rowsOf } from './collect-secrets.js';
import { mask } from './mask-result.js';
import { fieldName, PasswordFields } from './password-fields.js';
import type { SecretRegistry } from './registry.js';

/** Fills the run's registry from all specs and rows, and masks every event before a reporter gets it. */
export class RunSecrets {
  readonly registry: SecretRegistry;
  /** The rows' secrets, in the order in which they were found. */
  readonly rowSecrets: string[] = [];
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
      const add = (secret: string) =>
        !common.has(secret) && registry.add(secret) && this.rowSecrets.push(secret);
      for await (const row of rowsOf(spec))
        collectSecrets({ spec, row }, settings.env, { add }, typesPassword);
    }
  }

  /** Loads the password fields that earlier processes found. */
  async open(dir: string): Promise<void> {
    this.fields = new PasswordFields(dir);
    if (this.settings.resume || this.settings.rerunFailed) this.fields.load();
    if (!this.fields.isEmpty) await this.readRows();
  }

  /** Every reporter of the run must be wrapped by this. */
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

  /** The environment variables that hold a secret of any spec. */
  get names(): string[] {
    return [...new Set([this.settings.secrets ?? [], ...this.specs.map(({ secrets }) => secrets)].flat())];
  }

  private typesPassword(spec: Spec): (step: Step) => boolean {
    return (step) => this.fields?.has(fieldName(spec, step)) ?? false;
  }

  private masked(event: RunEvent): RunEvent {
    if (event.type === 'run.started') return event;
    const task =
      event.type === 'task.ended' ? event.result : event.type === 'task.started' ? event.task : undefined;
    if (!task?.row || this.fields?.isEmpty) return mask(event, this.registry.redactor);
    // A PIN is masked only in its own task, which may have ended before typing it.
    const redactor = new Redactor(this.registry);
    const spec = this.specs.find(({ path }) => path === task.spec);
    if (spec) collectSecrets({ spec, row: task.row }, this.settings.env, redactor, this.typesPassword(spec));
    return mask(event, redactor);
  }
}
