import type { ModelUsage } from '../core/results.js';

export function totalUsage(usages: ModelUsage[]): ModelUsage {
  const total: ModelUsage = { calls: 0, inputTokens: 0, outputTokens: 0 };
  for (const { calls, inputTokens, outputTokens, cost } of usages) {
    total.calls += calls;
    total.inputTokens += inputTokens;
    total.outputTokens += outputTokens;
    if (cost !== undefined) total.cost = (total.cost ?? 0) + cost;
  }
  return total;
}
