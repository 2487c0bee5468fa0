// Some effects of a step show only when a later step acts, as when a field loses the focus.

import type { Deadline } from '../core/deadline.js';
import type { TaskError } from '../core/errors.js';

export interface LaterCheck {
  /** With `isLast`, no step follows. */
  run(deadline: Deadline, isLast: boolean): Promise<'holds' | 'open' | TaskError>;
  /** No verdict is wanted any more. */
  cancel(deadline: Deadline): Promise<void>;
}

export class LaterChecks {
  /** Each with the function that fails its step, and gives the error to throw. */
  private readonly open = new Map<LaterCheck, (error: TaskError) => TaskError>();

  add(check: LaterCheck, blame: (error: TaskError) => TaskError): void {
    this.open.set(check, blame);
  }

  async run(deadline: Deadline, isLast = false): Promise<void> {
    const runs = [...this.open].map(async ([check, blame]) => {
      const verdict = await check.run(deadline, isLast);
      if (verdict !== 'open') this.open.delete(check);
      if (typeof verdict !== 'string') throw blame(verdict);
    });
    await Promise.all(runs);
  }

  /** It never throws: the task has its verdict already. */
  async cancel(deadline: Deadline): Promise<void> {
    const checks = [...this.open.keys()];
    this.open.clear();
    await Promise.allSettled(checks.map((check) => check.cancel(deadline)));
  }
}
