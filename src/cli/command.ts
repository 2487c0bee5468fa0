import type { Argument, Option } from 'commander';
import type { RunSummary } from '../core/results.js';

/** One command. Its file loads nothing heavy until `action` runs, which keeps `--help` quick. */
export interface CommandDefinition<Flags = never> {
  name: string;
  description: string;
  argument?: Argument;
  options?: Option[];
  /** Its action gets every word after its name, options included. */
  parsesItself?: boolean;
  /** Returns the exit code. */
  action(args: string[], flags: Flags): Promise<number>;
}

export const EXIT = { ok: 0, failed: 1, usage: 2, error: 3, interrupted: 130 } as const;

/** For a run that is made from others. If those were unfinished, it was not this command that was interrupted. */
export function exitCodeOfStored(summary: RunSummary): number {
  const code = exitCodeOf({ ...summary, interrupted: false });
  return code === EXIT.ok && summary.interrupted ? EXIT.error : code;
}

export function exitCodeOf({ counts, interrupted }: RunSummary): number {
  if (interrupted) return EXIT.interrupted;
  if (counts.failed > 0) return EXIT.failed;
  // A run without tasks passes: it is a shard that got none.
  return counts.error > 0 || (counts.skipped > 0 && counts.passed === 0) ? EXIT.error : EXIT.ok;
}
