import type { ModelUsage, RunSummary, TaskResult } from '../core/results.js';

/** A run's totals, kept without keeping its results. */
export class Tally {
  private readonly began = performance.now();
  private readonly counts = { passed: 0, failed: 0, error: 0, skipped: 0 };
  private readonly model: ModelUsage = { calls: 0, inputTokens: 0, outputTokens: 0 };

  get hasTrouble(): boolean {
    return this.counts.failed + this.counts.error > 0;
  }

  add({ status, model }: TaskResult): void {
    this.counts[status]++;
    this.model.calls += model.calls;
    this.model.inputTokens += model.inputTokens;
    this.model.outputTokens += model.outputTokens;
    if (model.cost !== undefined) this.model.cost = (this.model.cost ?? 0) + model.cost;
  }

  summary(interrupted: boolean): RunSummary {
    return {
      counts: this.counts,
      model: this.model,
      ms: Math.round(performance.now() - this.began),
      interrupted,
    };
  }
}
