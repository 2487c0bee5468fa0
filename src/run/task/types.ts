import type { BrowserSource, UserBrowser } from '../../browser/context/user-browser.js';
import type { Reporter } from '../../core/events.js';
import type { JsonObject } from '../../core/json.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Scope } from '../../core/values/scope.js';
import type { Lock } from '../../lock/index.js';
import type { TaskContext } from '../../machine/task-context.js';
import type { Model } from '../../model/model.js';
import type { StepTask } from '../../steps/context.js';
import type { Logins } from '../logins/logins.js';
import type { SecretRegistry } from '../secrets/registry.js';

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
  uploadCopies?: StepTask['uploadCopies'];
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
  secrets: SecretRegistry;
  reporter: Reporter;
  signal: AbortSignal;
}
