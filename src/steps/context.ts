// What a verb is given while its step runs. Helpers ask for only the parts that they need.

import type { Mock } from '../browser/context/mocks.js';
import { Mocks } from '../browser/context/mocks.js';
import type { PageElement } from '../browser/page/element.js';
import type { CheckContext } from '../checks/definition.js';
import type { CheckOutcome } from '../checks/evaluate.js';
import { HeldChecks } from '../checks/held-checks.js';
import type { TaskError } from '../core/errors.js';
import type { RequestResult } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import type { Session, Step } from '../core/step.js';
import type { LockDraft } from '../lock/draft.js';
import { type LaterCheck, LaterChecks } from './later-checks.js';
import type { Traits, Verbs } from './traits.js';

/** The step's page, and the time that is left. */
export type PageContext = Pick<CheckContext, 'browser' | 'deadline'>;

/** The step's element, on its page. */
export interface ElementContext extends PageContext {
  readonly element: PageElement;
  /** The element, found again if the page has re-rendered it. Undefined after a navigation. */
  elementNow(): Promise<PageElement | undefined>;
}

/** For code that types into or chooses from a control. */
export type ControlContext = ElementContext & Pick<StepContext, 'report' | 'secrets'>;

export interface StepContext extends CheckContext, ElementContext {
  readonly spec: Spec;
  readonly step: Step;
  readonly verb: Traits;
  readonly report: StepReport;
  readonly secrets: StepSecrets;
  readonly clock: StepClock;
  readonly task: StepTask;
  /** Waits for the response to every write. Returns the error for a write that gets none. */
  writesAnswered(): Promise<TaskError | undefined>;
  closePopups(): Promise<void>;
}

export interface StepReport {
  note(note: string): void;
  addChecks(outcomes: Pick<CheckOutcome, 'result'>[]): void;
  /** Requests that the step sent itself, and the page did not. */
  addRequests(requests: RequestResult[]): void;
  /** Says that the control was already as the step wants it, so the page has nothing to save. */
  noteUnchanged(): void;
  /** Leaves a check that is run after each later step, and may still fail this one. */
  checkLater(check: LaterCheck): void;
  /** Takes the step's screenshot now, whatever the run's settings. */
  screenshot(): Promise<void>;
  /** Resolves once the last step's screenshot has been taken. Input that comes before `act` must wait for it. */
  screenshotTaken(): Promise<void>;
}

export interface StepSecrets {
  /** Masks this value wherever it would be written or sent from now on. */
  add(value: string): void;
  /** The same, for what is typed into a password field: the step types a secret in every row. */
  addPassword(value: string): Promise<void>;
  areIn(text: string): boolean;
  redact(text: string): string;
  taskHasAny(): boolean;
  runHasAny(): boolean;
}

export interface StepClock {
  /** Gives the step its whole timeout again, after a wait that was not its own. */
  restart(): void;
  /** Neither the task's time nor the step's runs out during `work`. */
  pauseFor(work: () => Promise<void>): Promise<void>;
}

export interface StepTask {
  settings: Pick<Settings, 'screenshots' | 'verify' | 'frozen' | 'headed' | 'search'>;
  verbs: Verbs;
  lock: LockDraft;
  users: Users;
  state: TaskState;
  /** Keeps a file for the user, and gives its absolute path. A private one stays out of the reports. */
  saveFile(name: string, content: Buffer, options: { isPrivate: boolean }): Promise<string>;
  /** On a queue's worker, the copies that stand in for the run's files, each under its `uploadKey`. */
  uploadCopies?: Map<string, string>;
  /** Set when the task's row is a page of a crawl. */
  visit?: PageVisit;
}

/** Takes part in the step that opens a crawl's page. Its calls throw if that proves to be no new page. */
export interface PageVisit {
  /** The task has ended for that reason, and has done nothing. */
  readonly isDropped: boolean;
  awaits(url: string): boolean;
  load(context: StepContext, load: () => Promise<void>): Promise<void>;
  /** Once the page has loaded. */
  arrive(context: StepContext): Promise<void>;
  /** After the task's checks, and before its clean-up. */
  leave(signal: AbortSignal): Promise<void>;
}

export interface DonePlan {
  /** The ids of its actions run from `first` up to, and not including, `end`. */
  first: number;
  end: number;
  /** `certain` is how many writing steps a replay can be held to. `possible` is the most that this run may claim. */
  onWrites(counts: { certain: number; possible: number }): void;
}

/** What a task's steps remember for later ones. */
export class TaskState {
  /** Whether one of the spec's own checks has held. */
  hasChecked = false;
  plannedSteps = 0;
  readonly heldChecks = new HeldChecks();
  /** Plans that have been carried out. A write may come late, so theirs are counted when the task ends. */
  readonly plans: DonePlan[] = [];
  /** The names of steps whose element the model chose, and which it has not reviewed yet. */
  readonly unreviewed = new Set<string>();
  /** The step that last extracted each name. */
  readonly extractedBy = new Map<string, Step>();
  /** Files that the task made itself. They may be uploaded though their path is data. */
  readonly downloads = new Set<string>();
  /** Steps that have left a list's first page. A retry would start in the middle, and take that for the whole. */
  readonly midList = new WeakSet<StepContext>();
  readonly laterChecks = new LaterChecks();
  readonly mocks = new Mocks();
  /** The step that set each mock. */
  readonly mockSteps = new Map<Mock, Step>();
  /** What each `request` step last read. */
  readonly lastReads = new Map<Step, { url: string; at: number }>();
}

/** The users that a task acts as. */
export interface Users {
  /** The page may be a login page, which the task's checks must not judge. */
  readonly isLoggingIn: boolean;
  switchTo(session: Session, context: StepContext): Promise<void>;
  /** Runs `load`, which opens `url`, with the user logged in. It runs again if the login had to be renewed. */
  openPage(url: string, context: StepContext, load: () => Promise<void>): Promise<void>;
  /** How the steps ended, once it is known whether the login lasted through them. */
  checkLoginLasted(error?: TaskError): Promise<TaskError | undefined>;
}
