// What a new run owes to the unfinished runs of the same tasks.
import { UsageError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import { mayAct } from '../../machine/compile.js';
import { isOnceOnly, overlapOf, withWayOut } from './overlap.js';
import type { Part, PastRun, Subject } from './past-run.js';
import { hasBegun } from './roster.js';

export interface Bearing {
  warnings: string[];
  /** To be closed before the first task. */
  replaced: Part[];
  /** To be closed once this run has finished, as it then has done all their tasks. */
  covered: Part[];
}

/** Refuses to act on a row again, unless `isMeant`. A spec with no rows is only warned of: tests are run again all day. */
export async function startAfresh(subjects: Subject[], runs: PastRun[], isMeant: boolean): Promise<Bearing> {
  const bearing: Bearing = { warnings: [], replaced: [], covered: [] };
  const refusals: string[] = [];
  for (const run of runs) {
    const repeated: string[] = [];
    for (const subject of subjects) {
      const { spec } = subject;
      const part = await run.partFor(subject);
      if (!part) continue;
      const { holder } = await run.claim();
      const isGuarded = spec.rows !== undefined && isOnceOnly(spec) && !isMeant;
      const overlap = await overlapOf(part, subject).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
        if (isGuarded) throw withWayOut(unreadable(part, error));
      });
      if (overlap && overlap.shared.length + overlap.untraced === 0 && !overlap.isCovered) continue;

      if (isGuarded && overlap) {
        if (holder && part.isSameSpec && overlap.shared.length > 0)
          refusals.push(`Run ${part.id} is doing the same rows of ${spec.path}, in ${holder}.`);
        else if (overlap.acted + overlap.untraced > 0)
          refusals.push(
            `Run ${part.id} is unfinished, and has acted on ${counted(overlap.acted + overlap.untraced, 'row')} of ${spec.path} that this run would do again.`,
          );
      }
      if (!holder && isMeant) bearing.replaced.push(part);
      else if (!holder && (overlap?.isCovered ?? true)) bearing.covered.push(part);
      if (mayAct(spec) && (!overlap || (await part.tasks()).some(hasBegun))) repeated.push(spec.path);
    }
    if (repeated.length > 0) bearing.warnings.push(warningOf(run, repeated, isMeant));
  }
  if (refusals.length === 0) return bearing;
  throw new UsageError(
    `${refusals.join('\n')}\nNothing was sent. Continue with --resume, or pass --fresh to do every row again.`,
  );
}

function unreadable({ id }: Part, { message }: UsageError): UsageError {
  return new UsageError(
    `Run ${id} is unfinished, and may have acted on these rows. It is continued with --resume, but ${message}`,
  );
}

function warningOf({ listing }: PastRun, paths: string[], isMeant: boolean): string {
  const specs = paths.length > 3 ? counted(paths.length, 'of these spec') : paths.join(', ');
  const advice = isMeant ? '' : ' To continue that one instead, use --resume.';
  return `Run ${listing.id} of ${specs} is unfinished, and this run starts over.${advice}`;
}
