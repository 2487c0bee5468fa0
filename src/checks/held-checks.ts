import type { Check } from '../core/step.js';
import type { CheckContext } from './definition.js';
import { type CheckOutcome, runChecks } from './evaluate.js';

const keyOf = ({ kind, args, at }: Check) => JSON.stringify([kind, args, at]);

/**
 * Checks that held straight after a plan's last step. A model may then think for longer than a toast stays,
 * and that must not fail a task which a replay would pass.
 */
export class HeldChecks {
  private readonly outcomes = new Map<string, CheckOutcome>();
  private actions = 0;

  keep(outcomes: CheckOutcome[], { browser }: Pick<CheckContext, 'browser'>): void {
    this.clear();
    this.actions = browser.requests.actions.length;
    // What was absent may still come, so that is always looked at again.
    for (const outcome of outcomes)
      if (!outcome.error && !outcome.restsOnAbsence) this.outcomes.set(keyOf(outcome.check), outcome);
  }

  clear(): void {
    this.outcomes.clear();
  }

  /** Runs the checks, but for those that have held since the last action. */
  async run(
    checks: Check[],
    context: CheckContext,
    options?: { thorough: boolean },
  ): Promise<CheckOutcome[]> {
    if (context.browser.requests.actions.length !== this.actions) this.clear();
    if (this.outcomes.size === 0) return runChecks(checks, context, options);
    for (const { fallback } of this.outcomes.values()) if (fallback) context.noteFallback(fallback);
    const fresh = await runChecks(
      checks.filter((check) => !this.outcomes.has(keyOf(check))),
      context,
      options,
    );
    return checks.flatMap(
      (check) => this.outcomes.get(keyOf(check)) ?? fresh.filter((each) => each.check === check),
    );
  }
}
