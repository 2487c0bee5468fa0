import type { Settings } from '../core/settings.js';
import { Model } from '../model/index.js';
import { Logins } from './logins/logins.js';
import { SecretRegistry } from './secrets/registry.js';
import type { RunContext } from './task/types.js';

/** What the tasks of one run share within a process. */
export type Shared = Pick<RunContext, 'browser' | 'logins' | 'model' | 'secrets' | 'newBaselines'>;

export function createShared(
  settings: Settings,
  browser: Shared['browser'],
  secrets = new SecretRegistry(settings),
): Shared {
  const { privateDir, model } = settings;
  return {
    browser,
    secrets,
    newBaselines: new Set(),
    logins: new Logins(privateDir),
    model: model && new Model(model),
  };
}
