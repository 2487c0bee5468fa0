import { randomBytes } from 'node:crypto';
import type { Visit, Visits } from '../../browser/visit.js';
import { Judge } from '../../checks/judge.js';
import { Countdown } from '../../core/countdown.js';
import { TaskError } from '../../core/errors.js';
import type { Reporter, RunEvent } from '../../core/events.js';
import type { JsonObject } from '../../core/json.js';
import { Redactor } from '../../core/redact.js';
import type { TaskInfo, TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import { formatDuration } from '../../core/values/duration.js';
import { Scope } from '../../core/values/scope.js';
import type { Lock } from '../../lock/index.js';
import { compile, walk } from '../../machine/compile.js';
import { type Execution, execute } from '../../machine/execute.js';
import { toFailure } from '../../machine/step-record.js';
import type { TaskContext } from '../../machine/task-context.js';
import type { Model } from '../../model/index.js';
import type { Logins } from '../logins/logins.js';
import { EventGate } from '../secrets/event-gate.js';
import { mask } from '../secrets/mask.js';
import { keepRowSecrets, shownRow } from '../secrets/secret-columns.js';
import { pictureSaver } from './pictures.js';
import { Stay } from './task-browser.js';
import { fileSaver } from './task-files.js';

export interface Task {
  id: string;
  spec: Spec;
  lock: Lock;
  row?: JsonObject;
  /** Another row of its spec went before it. */
  isLaterRow?: boolean;
  /** Which try this is, from 1. */
  attempt?: number;
  watcher?: TaskWatcher;
}

export interface TaskWatcher {
  /** The first step waits for it. */
  onOpen(visit: Visit): Promise<void>;
  beforeChange(): Promise<void>;
  /** While the page is still open. */
  onFailure(context: TaskContext & { scope: Scope }): Promise<void>;
}

/** What the tasks of a run share. */
export interface RunContext {
  dir: string;
  settings: Settings;
  /** A `BrowserHost`, or whatever else supplies pages through `Visit.on`. */
  browser: Visits;
  logins: Logins;
  model?: Model;
  reporter: Reporter;
  signal: AbortSignal;
}

function infoOf(task: Task): TaskInfo {
  const { id, spec } = task;
  return {
    id,
    spec: spec.path,
    name: spec.name,
    goal: spec.goal?.text,
    tags: spec.tags,
    row: shownRow(task),
  };
}

export function skippedTask(task: Task, reason?: string): TaskResult {
  const { states, cleanup } = compile(task.spec);
  const outline = walk([...states, ...cleanup]).map(({ state: { id, name }, depth }) => ({
    id,
    name,
    depth,
  }));
  const model = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const startedAt = new Date().toISOString();
  return {
    ...infoOf(task),
    status: 'skipped',
    reason,
    healed: false,
    startedAt,
    ms: 0,
    data: {},
    outline,
    steps: [],
    logs: [],
    model,
  };
}

export function scopeFor(task: Task, { env }: Settings, redactor: Redactor): Scope {
  const { secrets, vars, browser } = task.spec;
  keepRowSecrets(task, redactor);
  const values = Object.fromEntries(secrets.map((name) => [name, env[name] ?? '']));
  for (const value of Object.values(values)) redactor.add(value);
  // Sweden writes dates as ISO does. The day is the one that the page is living in.
  const today = new Date().toLocaleDateString('sv-SE', { timeZone: browser.timezone });
  return Scope.forTask(
    { id: `t${randomBytes(5).toString('hex')}`, secrets: values, row: task.row, today },
    vars,
  );
}

/** Aborts, with the error to report, when the run is interrupted or the task's time is up. */
export function limitOf({ limits }: Spec, interruption: AbortSignal) {
  const controller = new AbortController();
  const onTimeout = () =>
    controller.abort(
      new TaskError(
        'TIMEOUT',
        `The task did not finish within its limit of ${formatDuration(limits.task)} (limits.task).`,
      ),
    );
  const onInterrupt = () => controller.abort(new TaskError('INTERRUPTED', 'The run was interrupted.'));
  const clock = new Countdown(limits.task, onTimeout);
  if (interruption.aborted) onInterrupt();
  interruption.addEventListener('abort', onInterrupt);
  return {
    signal: controller.signal,
    clock,
    release() {
      clock.cancel();
      interruption.removeEventListener('abort', onInterrupt);
    },
  };
}

/** Runs one task in a browser context of its own. The result has its secrets masked. */
export async function runTask(task: Task, run: RunContext): Promise<TaskResult> {
  const { id: taskId, spec } = task;
  const [blank, began] = [skippedTask(task), performance.now()];
  const redactor = new Redactor();
  const redact = (text: string) => redactor.text(text);
  const scope = scopeFor(task, run.settings, redactor);
  const gate = new EventGate(spec, scope, redactor, (event) => run.reporter.onEvent(event));
  const emit = (event: RunEvent) => gate.emit(event);
  await emit({ type: 'task.started', task: infoOf(task) });

  const { signal, clock, release } = limitOf(spec, run.signal);
  let context: TaskContext | undefined;
  const model = run.model?.forTask({
    limits: spec.limits,
    get signal() {
      return context?.signal ?? signal;
    },
    redact,
    onCall: (call) => void emit({ type: 'model.called', taskId, call }),
  });
  const lock = task.lock.draft(redact);
  const stay = new Stay({ taskId, spec, scope, redactor }, run, () => context as TaskContext);
  let execution: Execution;
  let hasPassed = false;
  try {
    context = {
      spec,
      settings: run.settings,
      visit: await stay.open(),
      users: stay.users,
      judge: new Judge(model, lock, spec.goal && scope.label(spec.goal.text)),
      model,
      lock,
      redactor,
      signal,
      clock,
      hasChecked: false,
      savePicture: pictureSaver(run.dir, (task.attempt ?? 1) > 1 ? `${taskId}-try${task.attempt}` : taskId),
      beforeChange: task.watcher?.beforeChange,
      saveFile: fileSaver(run.dir, taskId),
      onPhase: ({ id, name }, phase) => void emit({ type: 'step.entered', taskId, id, name, phase }),
      onStepEnd(step) {
        stay.users.noteStep(step);
        void emit({ type: 'step.ended', taskId, step });
      },
    };
    await task.watcher?.onOpen(context.visit);
    execution = await execute(compile(spec), scope, context);
    hasPassed = !execution.error;
    if (execution.error) await task.watcher?.onFailure({ ...context, scope });
  } catch (error) {
    lock.close();
    if (!(error instanceof TaskError)) throw error;
    execution = { steps: [], error: new TaskError(error.code, error.message, { at: spec.at }) };
  } finally {
    release();
    await Promise.all([stay.close(hasPassed), gate.open()]);
  }

  const { steps, error } = execution;
  if (!error) lock.commit();
  lock.close();
  const result: TaskResult = {
    ...blank,
    status: error?.status ?? 'passed',
    healed: steps.some(({ via }) => via === 'healed'),
    ms: Math.round(performance.now() - began),
    data: scope.data,
    values: { id: scope.text('${task.id}'), today: scope.today },
    output: spec.output?.map(({ from, file }) => ({ from, file: scope.label(file) })),
    error: error && toFailure(error),
    steps,
    logs: stay.logs,
    model: model?.usage ?? blank.model,
  };
  return mask(result, redactor);
}
