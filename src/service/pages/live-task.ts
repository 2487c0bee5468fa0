import { Judge } from '../../checks/judge.js';
import type { JsonObject } from '../../core/json.js';
import type { Failure, StepResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import type { Scope } from '../../core/values/scope.js';
import type { Lock } from '../../lock/index.js';
import { compile } from '../../machine/compile.js';
import { execute } from '../../machine/execute.js';
import { toFailure } from '../../machine/step-record.js';
import { newTaskParts, type TaskContext } from '../../machine/task-context.js';
import { collectPasswords } from '../../run/secrets/collect-passwords.js';
import { mask } from '../../run/secrets/mask-result.js';
import { ScreenshotStore } from '../../run/task/screenshot-store.js';
import { TaskBrowsers } from '../../run/task/task-browser.js';
import { fileSaver } from '../../run/task/task-files.js';
import { scopeFor } from '../../run/task/task-scope.js';
import { startTimeLimit } from '../../run/task/time-limit.js';
import type { RunContext } from '../../run/task/types.js';

interface StepsResult {
  /** Each step before its children. */
  steps: StepResult[];
  /** What these steps saved. */
  data: JsonObject;
  error?: Failure;
}

/** Also keeps the values of its secrets, so that a saved spec can replace them with names. */
export class RecordingRedactor extends Redactor {
  readonly values = new Set<string>();

  override add(secret: string): void {
    super.add(secret);
    if (secret.trim() !== '') this.values.add(secret);
  }
}

/** A task whose steps come one request at a time. Each request gets a new state machine and full limits. */
export class LiveTask {
  readonly redactor = new RecordingRedactor();
  readonly scope: Scope;
  private readonly browsers: TaskBrowsers;
  private readonly context = {} as TaskContext;

  constructor(
    private readonly id: string,
    readonly spec: Spec,
    private readonly lock: Lock,
    private readonly run: RunContext,
  ) {
    this.scope = scopeFor({ id, spec, lock }, run.settings, this.redactor);
    this.browsers = new TaskBrowsers(
      { taskId: id, spec, scope: this.scope, redactor: this.redactor },
      run,
      () => this.context,
    );
  }

  get tab() {
    return this.context.browser.tab;
  }

  get tabs() {
    return this.context.browser.tabs;
  }

  async open(): Promise<void> {
    const { id, run, browsers, redactor } = this;
    Object.assign(this.context, {
      settings: run.settings,
      browser: await browsers.open(),
      users: browsers.users,
      redactor,
      ...newTaskParts(),
      screenshots: new ScreenshotStore(run.dir, id),
      saveFile: fileSaver(run.dir, id),
      onPhase() {},
      onStepEnd() {},
    } satisfies Partial<TaskContext>);
  }

  /** The result has its secrets masked. Without `keepsData`, later steps do not see what these saved. */
  async perform(spec: Spec, keepsData = true): Promise<StepsResult> {
    const redact = (text: string) => this.redactor.text(text);
    const { signal, clock, release } = startTimeLimit(spec, this.run.signal);
    const model = this.run.model?.forTask({ limits: spec.limits, signal, redact, onCall() {} });
    const lock = this.lock.draft(redact);
    Object.assign(this.context, {
      spec,
      signal,
      clock,
      model,
      lock,
      judge: new Judge(model, lock, undefined),
    });
    const data: JsonObject = {};
    const scope = this.scope.savingInto(data);
    try {
      collectPasswords(spec, scope, this.redactor);
      const machine = compile(spec);
      // The last state is left out, because it checks `accept` for a whole task.
      const { steps, error } = await execute(
        { ...machine, states: machine.states.slice(0, -1) },
        scope,
        this.context,
      );
      if (keepsData && !error) for (const [name, value] of Object.entries(data)) this.scope.save(name, value);
      return mask({ steps, data, error: error && toFailure(error) }, this.redactor);
    } finally {
      release();
      lock.close();
    }
  }

  close(): Promise<void> {
    return this.browsers.close();
  }
}
