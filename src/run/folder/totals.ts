import { withoutRepeat } from '../../core/repeats.js';
import type { RunSummary, TaskResult } from '../../core/results.js';
import { combine, type Outcome, outcomeOf } from '../../report/outcomes.js';
import { totalUsage } from '../../report/usage.js';
import { hasFailed } from '../../report/wording.js';

/** A run's totals, kept without keeping its results. */
export class RunTotals {
  /** Whether a task of this process did not pass. */
  hasFailures = false;
  /** The specs of which a task has passed. */
  readonly withPasses = new Set<string>();
  /** Those, and the specs of which a task could pass a recheck. */
  readonly withData = new Set<string>();
  private readonly counts = { passed: 0, failed: 0, error: 0, skipped: 0 };
  private readonly repeated = new Map<string, Outcome | undefined>();
  private model = totalUsage([]);

  add(result: TaskResult, { isEarlier = false } = {}): void {
    this.counts[result.status]++;
    if (result.status === 'passed') this.withPasses.add(result.spec);
    if (result.status === 'passed' || result.failedOnlyChecks) this.withData.add(result.spec);
    this.model = totalUsage([this.model, result.model]);
    const task = withoutRepeat(result.id);
    if (result.repeat) this.repeated.set(task, combine(this.repeated.get(task), outcomeOf(result)));
    this.hasFailures ||= !isEarlier && hasFailed(result);
  }

  get allPassed(): boolean {
    const { failed, error, skipped } = this.counts;
    return failed + error + skipped === 0;
  }

  summary(ms: number, interrupted: boolean): RunSummary {
    const flaky = [...this.repeated.values()].filter((outcome) => outcome === 'flaky').length;
    const repeats = this.repeated.size > 0 && { flaky };
    return { counts: this.counts, model: this.model, ms: Math.round(ms), interrupted, ...repeats };
  }
}
