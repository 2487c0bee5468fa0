import { Judge } from '../../checks/judge.js';
import type { JsonObject } from '../../core/json.js';
import type { Failure, StepResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import type { Scope } from '../../core/values/scope.js';
import { compile } from '../../machine/compile.js';
import { execute } from '../../machine/execute.js';
import { toFailure } from '../../machine/step-record.js';
import { newTaskParts, type TaskContext } from '../../machine/task-context.js';
import { collectPasswords } from '../secrets/collect-passwords.js';
import { mask } from '../secrets/mask-result.js';
import { ScreenshotStore } from './screenshot-store.js';
import { TaskBrowsers } from './task-browser.js';
import { fileSaver } from './task-files.js';
import { scopeFor } from './task-scope.js';
import { startTimeLimit } from './time-limit.js';
import type { RunContext, Task } from './types.js';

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

type Watching = Partial<Pick<TaskContext, 'onWait' | 'onStepEnd' | 'patience'>>;

/** A task whose steps come a few at a time, each time with full limits. It never writes to its lock. */
export class LiveTask {
  readonly redactor: RecordingRedactor;
  readonly scope: Scope;
  readonly spec: Spec;
  /** Complete only during `withLimits`. */
  readonly context = {} as TaskContext;
  private readonly browsers: TaskBrowsers;

  constructor(
    private readonly task: Task,
    private readonly run: RunContext,
  ) {
    this.spec = task.spec;
    this.redactor = new RecordingRedactor(run.secrets);
    this.scope = scopeFor(task, run.settings, this.redactor);
    this.browsers = new TaskBrowsers(
      { taskId: task.id, spec: task.spec, scope: this.scope, redactor: this.redactor },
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

  async open({ onStepEnd, ...watching }: Watching = {}): Promise<void> {
    const { task, run, browsers, redactor } = this;
    Object.assign(this.context, {
      settings: run.settings,
      browser: await browsers.open(),
      users: browsers.users,
      redactor,
      ...newTaskParts(),
      screenshots: new ScreenshotStore(run.dir, task.id),
      saveFile: fileSaver(run.dir, task.id),
      ...watching,
      onPhase() {},
      onStepEnd(step) {
        browsers.users.noteStep(step);
        onStepEnd?.(step);
      },
    } satisfies Partial<TaskContext>);
  }

  /** The result has its secrets masked. Without `keepsData`, later steps do not see what these saved. */
  perform(spec: Spec, keepsData = true): Promise<StepsResult> {
    const data: JsonObject = {};
    const scope = this.scope.savingInto(data);
    return this.withLimits(spec, scope, async () => {
      const machine = compile(spec);
      // The last state is left out, because it checks `accept` for a whole task.
      const { steps, error } = await execute(
        { ...machine, states: machine.states.slice(0, -1) },
        scope,
        this.context,
      );
      if (keepsData && !error) for (const [name, value] of Object.entries(data)) this.scope.save(name, value);
      return mask({ steps, data, error: error && toFailure(error) }, this.redactor);
    });
  }

  /** Lets `work` run steps of `spec`, with the whole of the spec's time and model budget. */
  async withLimits<T>(
    spec: Spec,
    scope: Scope,
    work: () => Promise<T>,
    interruption = this.run.signal,
  ): Promise<T> {
    const redact = (text: string) => this.redactor.text(text);
    const { signal, clock, release } = startTimeLimit(spec, interruption);
    const model = this.run.model?.forTask({ limits: spec.limits, signal, redact, onCall() {} });
    const lock = this.task.lock.draft(redact);
    const judge = new Judge(model, lock, spec.goal && scope.label(spec.goal.text));
    Object.assign(this.context, { spec, signal, clock, model, lock, judge });
    try {
      collectPasswords(spec, scope, this.redactor);
      return await work();
    } finally {
      release();
      lock.close();
    }
  }

  close(): Promise<void> {
    return this.browsers.close();
  }
}
