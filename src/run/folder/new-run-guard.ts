// Stops a run without --resume from repeating the actions of an unfinished run.
import { UsageError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import { mayAct } from '../../machine/compile.js';
import { mustNotRepeat, overlapOf, withAdvice } from './overlap.js';
import type { CurrentSpec, PastRun, PastSpec } from './past-run.js';
import { hasBegun } from './task-table.js';

export interface Takeover {
  warnings: string[];
  /** To be closed before the first task. */
  replaced: PastSpec[];
  /** To be closed once this run has finished, as it then has done all their tasks. */
  covered: PastSpec[];
}

/** Refuses to act on a row again without --fresh. A spec with no rows only gets a warning: tests are rerun often. */
export async function checkNewRun(
  currentSpecs: CurrentSpec[],
  runs: PastRun[],
  isFresh: boolean,
): Promise<Takeover> {
  const takeover: Takeover = { warnings: [], replaced: [], covered: [] };
  const refusals: string[] = [];
  for (const run of runs) {
    const repeated: string[] = [];
    for (const current of currentSpecs) {
      const { spec } = current;
      const past = await run.findSpec(current);
      if (!past) continue;
      const { holder } = await run.claim();
      const isGuarded = spec.rows !== undefined && mustNotRepeat(spec) && !isFresh;
      const overlap = await overlapOf(past, current).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
        const message = `Run ${past.id} is unfinished, and may have acted on these rows. It is continued with --resume, but ${error.message}`;
        if (isGuarded) throw withAdvice(new UsageError(message));
      });
      if (overlap && overlap.shared.length + overlap.unidentified === 0 && !overlap.isCovered) continue;

      if (isGuarded && overlap) {
        if (holder && past.isSameSpec && overlap.shared.length > 0)
          refusals.push(`Run ${past.id} is doing the same rows of ${spec.path}, in ${holder}.`);
        else if (overlap.acted + overlap.unidentified > 0)
          refusals.push(
            `Run ${past.id} is unfinished, and has acted on ${counted(overlap.acted + overlap.unidentified, 'row')} of ${spec.path} that this run would do again.`,
          );
      }
      if (!holder && isFresh) takeover.replaced.push(past);
      else if (!holder && (overlap?.isCovered ?? true)) takeover.covered.push(past);
      if (mayAct(spec) && (!overlap || (await past.tasks()).some(hasBegun))) repeated.push(spec.path);
    }
    if (repeated.length > 0) takeover.warnings.push(warningOf(run, repeated, isFresh));
  }
  if (refusals.length === 0) return takeover;
  throw new UsageError(
    `${refusals.join('\n')}\nNothing was sent. Continue with --resume, or pass --fresh to do every row again.`,
  );
}

function warningOf({ listing }: PastRun, paths: string[], isFresh: boolean): string {
  const specs = paths.length > 3 ? counted(paths.length, 'of these spec') : paths.join(', ');
  const advice = isFresh ? '' : ' To continue that one instead, use --resume.';
  return `Run ${listing.id} of ${specs} is unfinished, and this run starts over.${advice}`;
}
