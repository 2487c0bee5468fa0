import type { RunSummary } from '../core/results.js';

export const EXIT = { ok: 0, failed: 1, usage: 2, trouble: 3, interrupted: 130 } as const;

export function exitCodeOf({ counts, interrupted }: RunSummary): number {
  if (interrupted) return EXIT.interrupted;
  if (counts.failed > 0) return EXIT.failed;
  // No task at all is a shard that was dealt none.
  return counts.error > 0 || (counts.skipped > 0 && counts.passed === 0) ? EXIT.trouble : EXIT.ok;
}
