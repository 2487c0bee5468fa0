import type { RunListing } from '../../report/index.js';
import { PastRun } from './past-run.js';
import { pathsOf } from './run-inputs.js';

/** The unfinished runs, and later ones that acted on their rows: without those, a resume would do the rows again. */
export async function neededToResume(oldestFirst: RunListing[]): Promise<RunListing[]> {
  const needed: RunListing[] = [];
  const waiting = new Map<string, Set<string | undefined>>();
  // A run that cannot be read refuses to be continued, whatever else is kept.
  const tasksOf = async (run: PastRun) => (await run.stored().catch(() => undefined))?.tasks ?? [];
  for (const run of oldestFirst.map((listing) => new PastRun(listing))) {
    if (run.isOpen) {
      needed.push(run.listing);
      for (const { spec = '', key } of await tasksOf(run))
        waiting.set(spec, (waiting.get(spec) ?? new Set()).add(key));
    } else if (run.plan && pathsOf(run.plan).some((path) => waiting.has(path))) {
      const tasks = await tasksOf(run);
      if (tasks.some(({ spec = '', key, isMarked }) => isMarked && waiting.get(spec)?.has(key)))
        needed.push(run.listing);
    }
  }
  return needed;
}
