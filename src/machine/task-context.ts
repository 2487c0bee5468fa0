import type { UserBrowser } from '../browser/context/user-browser.js';
import type { Screenshot } from '../browser/screenshots/screenshot.js';
import type { Judge } from '../checks/judge.js';
import type { Countdown } from '../core/deadline.js';
import type { Wait } from '../core/events.js';
import type { Phase, StepResult } from '../core/results.js';
import type { Redactor } from '../core/secrets/redactor.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import type { TaskModel } from '../model/task-model.js';
import type { PopupWatch } from '../popups/popup-watch.js';
import type { StepTask } from '../steps/context.js';
import { TaskState } from '../steps/context.js';
import { VERBS_BY_NAME } from '../verbs/index.js';
import { ReportingQueue } from './reporting-queue.js';

/** What the machine needs from outside to run one task. */
export interface TaskContext extends StepTask {
  spec: Spec;
  /** That of the user who is acting. */
  browser: UserBrowser;
  popups: Map<UserBrowser, PopupWatch>;
  reporting: ReportingQueue;
  judge: Judge;
  model?: TaskModel;
  redactor: Redactor;
  /** Its reason is the TaskError that ends the task. Clean-up is given one of its own. */
  signal: AbortSignal;
  /** What aborts `signal` when the time is up. */
  clock: Countdown;
  /** A target that a page lacks after being settled for this long is not waited for, unless its step has a `timeout`. */
  patience?: number;
  screenshots: { isHeavy: boolean; save(screenshot: Screenshot): Promise<string> };
  /** Resolves once it is on record that the task may have changed something. */
  beforeChange?(): Promise<void> | undefined;
  /** Resolves once the run knows that this step types passwords. */
  onPassword?(step: Step): Promise<void> | undefined;
  onPhase(step: StepResult, phase: Phase): void;
  onWait?(wait: Wait): void;
  onStepEnd(step: StepResult): void;
}

/** The parts of a task's context that always start the same. */
export function newTaskParts(): Pick<TaskContext, 'verbs' | 'state' | 'popups' | 'reporting'> {
  return { verbs: VERBS_BY_NAME, state: new TaskState(), popups: new Map(), reporting: new ReportingQueue() };
}
