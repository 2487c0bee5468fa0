import type { Picture } from '../browser/screenshot.js';
import type { Visit } from '../browser/visit.js';
import type { Judge } from '../checks/judge.js';
import type { Countdown } from '../core/countdown.js';
import type { Redactor } from '../core/redact.js';
import type { Phase, StepResult } from '../core/results.js';
import type { Spec, Step } from '../core/spec.js';
import type { Draft } from '../lock/index.js';
import type { TaskModel } from '../model/index.js';
import type { RunSettings, SaveFile } from '../steps/definition.js';
import type { Users } from '../steps/users.js';

/** What the machine needs from outside to run one task. */
export interface TaskContext {
  spec: Spec;
  settings: RunSettings;
  /** That of the user who is acting. */
  visit: Visit;
  users: Users;
  judge: Judge;
  model?: TaskModel;
  lock: Draft;
  redactor: Redactor;
  /** Its reason is the TaskError that ends the task. Clean-up is given one of its own. */
  signal: AbortSignal;
  /** What aborts `signal` when the time is up. */
  clock: Countdown;
  /** Whether one of the spec's own checks has held. */
  hasChecked: boolean;
  album: { isHeavy: boolean; save(picture: Picture): Promise<string> };
  saveFile: SaveFile;
  /** Resolves once it is on record that the task may have changed something. */
  beforeChange?(): Promise<void> | undefined;
  /** Resolves once the run knows that this step types passwords. */
  onPassword?(step: Step): Promise<void> | undefined;
  onPhase(step: StepResult, phase: Phase): void;
  onStepEnd(step: StepResult): void;
}
