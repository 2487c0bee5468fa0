import type { Settings } from '../core/settings.js';
import { Model } from '../model/index.js';
import { Logins } from './logins/logins.js';
import type { RunContext } from './task/task.js';

/** What the tasks of one run share within a process. */
export type Shared = Pick<RunContext, 'browser' | 'logins' | 'model'>;

export function sharedBy({ privateDir, model }: Settings, browser: Shared['browser']): Shared {
  return { browser, logins: new Logins(privateDir), model: model && new Model(model) };
}
