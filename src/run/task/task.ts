import { NO_BROWSER } from '../../browser/context/no-page.js';
import { BrowserPool } from '../../browser/launch/pool.js';
import { Judge } from '../../checks/judge.js';
import { TaskError } from '../../core/errors.js';
import type { RunEvent } from '../../core/events.js';
import type { TaskResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import { compile, needsBrowser } from '../../machine/compile.js';
import { type Execution, execute } from '../../machine/execute.js';
import { toFailure } from '../../machine/step-record.js';
import { newTaskParts, type TaskContext } from '../../machine/task-context.js';
import { mask } from '../secrets/mask-result.js';
import { EventMasker } from '../secrets/mask-task-events.js';
import { ScreenshotStore } from './screenshot-store.js';
import { TaskBrowsers } from './task-browser.js';
import { fileSaver } from './task-files.js';
import { scopeFor } from './task-scope.js';
import { startTimeLimit } from './time-limit.js';
import type { RunContext, Task } from './types.js';
import { blankResult, infoOf } from './unrun-results.js';

/** Runs one task in a browser context of its own. The result has its secrets masked. */
export async function runTask(task: Task, run: RunContext): Promise<TaskResult> {
  const { id: taskId, spec } = task;
  const [blank, began] = [blankResult(task), performance.now()];
  const redactor = new Redactor(run.secrets);
  const redact = (text: string) => redactor.text(text);
  const scope = scopeFor(task, run.settings, redactor);
  const events = new EventMasker(spec, scope, redactor, (event) => run.reporter.onEvent(event));
  const emit = (event: RunEvent) => events.emit(event);
  await emit({ type: 'task.started', task: infoOf(task) });

  const { signal, clock, release } = startTimeLimit(spec, run.signal);
  let context: TaskContext | undefined;
  const model = run.model?.forTask({
    limits: spec.limits,
    get signal() {
      return context?.signal ?? signal;
    },
    redact,
    pause: (wait) => (context?.clock ?? clock).pausedDuring(wait),
    onCall: (call) => void emit({ type: 'model.called', taskId, call }),
  });
  const lock = task.lock.draft(redact);
  const browsers = new TaskBrowsers(
    { taskId, spec, scope, redactor },
    withBrowserIfNeeded(run, spec),
    () => context as TaskContext,
  );
  const screenshotPrefix = (task.attempt ?? 1) > 1 ? `${taskId}-try${task.attempt}` : taskId;
  let execution: Execution;
  let hasPassed = false;
  try {
    context = {
      spec,
      settings: run.settings,
      browser: await browsers.open(),
      users: browsers.users,
      judge: new Judge(model, lock, spec.goal && scope.label(spec.goal.text), events.maskUndecided),
      model,
      lock,
      redactor,
      signal,
      clock,
      ...newTaskParts(),
      uploadCopies: task.uploadCopies,
      visit: task.visit,
      screenshots: new ScreenshotStore(run.dir, screenshotPrefix),
      beforeChange: task.watcher?.beforeChange,
      saveFile: fileSaver(run.dir, taskId),
      onPassword: (step) => events.foundPassword(step),
      onPhase: ({ id, name }, phase) => void emit({ type: 'step.entered', taskId, id, name, phase }),
      onWait: (wait) => void emit({ type: 'step.waiting', taskId, ...wait }),
      onStepEnd(step) {
        browsers.users.noteStep(step);
        void emit({ type: 'step.ended', taskId, step });
      },
    };
    await task.watcher?.onOpen(context.browser);
    execution = await execute(compile(spec), scope, context);
    hasPassed = !execution.error;
    if (execution.error) await task.watcher?.onFailure({ ...context, scope });
  } catch (error) {
    lock.close();
    if (!(error instanceof TaskError)) throw error;
    execution = { steps: [], error: new TaskError(error.code, error.message, { at: spec.at }) };
  } finally {
    release();
    // The mocks go last, or what an open page sends meanwhile would reach the real site.
    await Promise.all([browsers.close(hasPassed), events.flush()]).finally(() =>
      context?.state.mocks.remove(),
    );
  }

  const { steps, error } = execution;
  const mocks = [...new Set(context?.state.mocks.met.map(({ name }) => name))];
  if (!error) lock.commit();
  lock.close();
  const result: TaskResult = {
    ...blank,
    // A redirect may have given it another address.
    ...(task.visit && infoOf(task)),
    status: error?.status ?? 'passed',
    healed: steps.some(({ via }) => via === 'healed'),
    ms: Math.round(performance.now() - began),
    data: scope.data,
    values: { id: scope.text('${task.id}'), today: scope.today },
    output: spec.output?.map(({ from, file }) => ({ from, file: scope.label(file) })),
    error: error && toFailure(error),
    failedOnlyChecks: execution.failedOnlyChecks,
    steps,
    mocks: mocks.length > 0 ? mocks : undefined,
    logs: browsers.logs,
    model: model?.usage ?? blank.model,
  };
  return mask(result, redactor);
}

/** A person's browser and a test's page hold a login that the requests may need. */
function withBrowserIfNeeded(run: RunContext, spec: Spec): RunContext {
  const isOurs = run.browser instanceof BrowserPool && !run.settings.cdp;
  return isOurs && !needsBrowser(spec) ? { ...run, browser: NO_BROWSER } : run;
}
