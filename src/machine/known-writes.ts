// Holds a step to having written, where the lock says that it always has.

import { basename } from 'node:path';
import type { Tab } from '../browser/tabs/tab.js';
import { TaskError } from '../core/errors.js';
import { lockBeside } from '../core/files/lock-path.js';
import type { PageAction } from '../core/requests/log.js';
import { hasWritten, timingOf, writesIn } from '../core/requests/writes.js';
import { stepKey } from '../lock/index.js';
import type { State } from './compile.js';
import type { StepRecord } from './step-record.js';
import type { TaskContext } from './task-context.js';

/** The first action that has sent nothing though it should have. What each did is noted for the lock. */
export function missingWrite(
  actions: StepAction[],
  { spec, lock, browser, redactor }: TaskContext,
): { done: StepAction; error: TaskError } | undefined {
  const writes = writesIn(browser.requests);
  for (const done of actions.filter(({ isUnchanged }) => !isUnchanged)) {
    const { action, state } = done;
    const key = stepKey(spec, state.step);
    const sends = lock.stored('writes', key)?.sends;
    if (!sends)
      lock.note('writes', key, {
        step: redactor.text(state.name),
        sends: timingOf(action, writes) ?? 'never',
      });
    else if (
      (sends === 'at once' || sends === 'later') &&
      !hasWritten(action, sends, writes, browser.requests)
    ) {
      const message =
        'This step sent no write to the site, though it did in earlier passing runs.\n' +
        `If it need not any more, take "${key}" out of "writes" in ${basename(lockBeside(spec.file))}.`;
      return {
        done,
        error: new TaskError('ACTION_FAILED', message),
      };
    }
  }
  return undefined;
}

/** An action, with the step that did it. */
export interface StepAction {
  action: PageAction;
  state: State;
  tab: Tab;
  record: StepRecord;
  /** Its control was as the step wants it already. */
  isUnchanged?: boolean;
}
