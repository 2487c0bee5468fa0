import type { BrowserSource, UserBrowser } from '../../browser/context/user-browser.js';
import type { Errand, ErrandResults, FoundPage } from '../../core/crawl.js';
import type { Reporter } from '../../core/events.js';
import type { JsonObject } from '../../core/json.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Scope } from '../../core/values/scope.js';
import type { Lock } from '../../lock/index.js';
import type { TaskContext } from '../../machine/task-context.js';
import type { Model } from '../../model/model.js';
import type { StepTask } from '../../steps/context.js';
import type { Logins } from '../logins/logins.js';
import type { SecretRegistry } from '../secrets/registry.js';

/** What the run's `setup` saved, and the secrets in it. */
export interface SetupValues {
  data: JsonObject;
  secrets: string[];
}

export interface Task {
  id: string;
  spec: Spec;
  lock: Lock;
  row?: JsonObject;
  /** How a crawl came to its row. */
  page?: FoundPage;
  visit?: StepTask['visit'];
  /** To be done for the spec's crawl, in place of its steps. */
  errand?: Errand;
  /** Another row of its spec went before it. */
  isLaterRow?: boolean;
  /** Which try this is, from 1. */
  attempt?: number;
  setup?: SetupValues;
  /** Gets what its steps save, with no secret masked. */
  savesInto?: JsonObject;
  watcher?: TaskWatcher;
  uploadCopies?: StepTask['uploadCopies'];
}

export interface Attempt {
  result: TaskResult;
  /** Whether `retries.when` held, if there is one. */
  mayRetry?: boolean;
  /** The wait that the site asked for with Retry-After, in milliseconds. */
  retryAfter?: number;
  /** Why the spec's other tasks would fail too. */
  obstacle?: string;
  /** Its worker died, so nobody knows how it ended. */
  isLost?: boolean;
  /** What an errand came back with. */
  fetched?: ErrandResults[Errand['type']];
}

export interface TaskWatcher {
  /** The first step waits for it. */
  onOpen(browser: UserBrowser): Promise<void>;
  beforeChange(): Promise<void>;
  /** While the page is still open. */
  onFailure(context: TaskContext & { scope: Scope }): Promise<void>;
}

/** What the tasks of a run share. */
export interface RunContext {
  dir: string;
  settings: Settings;
  /** A `BrowserPool`, or anything else that supplies pages. */
  browser: BrowserSource;
  logins: Logins;
  model?: Model;
  /** The baselines that this run has written. */
  newBaselines: Set<string>;
  /** On a queue's worker, the folder with copies of the spec's baselines. */
  baselineCopies?: string;
  secrets: SecretRegistry;
  reporter: Reporter;
  signal: AbortSignal;
}
