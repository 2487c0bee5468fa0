// `hooks.json`: how far a run's `setup` and `teardown` came, and so what a resume may do with them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { isRecord } from '../../core/json.js';
import type { Hook, TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import { replaceFile } from '../../report/disk.js';
import { FORMAT_VERSION, readVersioned } from '../../report/manifest.js';
import { DamagedFileError } from '../../report/read-json.js';
import { recordOf } from '../folder/task-identity.js';

/** A hook that has begun. */
export interface HookRecord {
  /** Of its spec. */
  digest?: string;
  hasActed?: boolean;
  /** Absent if the process was killed first. */
  result?: TaskResult;
}

export type HookState = Partial<Record<Hook, HookRecord>> & {
  /** The name of the private file with what `setup` saved. */
  valuesFile?: string;
};

/** `keep` reports the earlier result again. */
export type HookPlan = Partial<Record<Hook, 'run' | 'keep'>>;

const fileIn = (dir: string) => join(dir, 'hooks.json');

export function writeHookState(dir: string, state: HookState): void {
  replaceFile(fileIn(dir), [JSON.stringify({ version: FORMAT_VERSION, ...state })], { flush: true });
}

export function readHookState(dir: string): HookState {
  if (!existsSync(fileIn(dir))) return {};
  const state = readVersioned(fileIn(dir));
  if (!isRecord(state)) throw new DamagedFileError(fileIn(dir), 'it does not say what `setup` did');
  return state as HookState;
}

export function digestOf(hook: Hook, settings: Settings): string | undefined {
  const spec = settings[hook];
  return spec && recordOf(spec, settings.out).content;
}

/** Throws where going on would repeat a hook's actions unasked. `hasValues`: what `setup` saved can still be read. */
export function planHooks(
  past: HookState,
  settings: Settings,
  hasTasks: boolean,
  hasValues: boolean,
): HookPlan {
  const refuseRepeat = (hook: Hook, what: string) => {
    const spec = settings[hook];
    if (!spec || !past[hook]?.hasActed || spec.pacing.repeatable || settings.rerunFailed) return;
    throw new UsageError(
      `The ${hook} of that run had begun to act, and ${what}. Look at the site. To run ${spec.path} again, use --rerun-failed, or give it \`repeatable: true\`.`,
    );
  };
  const isCleanedUp = past.teardown?.result?.status === 'passed';
  if (!hasTasks) {
    const setup = past.setup?.result ? 'keep' : undefined;
    const hasBegun = settings.setup ? past.setup : settings.resume || settings.rerunFailed;
    if (!hasBegun) return {};
    if (isCleanedUp || (past.teardown?.result && !settings.rerunFailed)) return { setup, teardown: 'keep' };
    refuseRepeat('teardown', 'was killed');
    return { setup, teardown: 'run' };
  }
  if (isCleanedUp) return { setup: 'run', teardown: 'run' };
  refuseRepeat('teardown', 'did not pass');
  const hasPassed = past.setup?.result?.status === 'passed';
  const isSame = past.setup?.digest === digestOf('setup', settings);
  // What it made is still there. One that only reads is run again, since what it read may have expired.
  if (hasPassed && past.setup?.hasActed && !past.teardown && isSame && hasValues)
    return { setup: 'keep', teardown: 'run' };
  const lost = isSame ? 'what it made or saved may be gone' : 'its spec has changed since';
  refuseRepeat('setup', hasPassed ? lost : 'did not pass');
  return { setup: 'run', teardown: 'run' };
}
