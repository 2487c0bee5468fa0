// The one answer to "was this row done?", drawn from every run that bears on it.
import { isDeepStrictEqual } from 'node:util';
import type { Shard } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import { isOnceOnly, overlapOf, refuseUntraced } from './overlap.js';
import type { Part, PastRun, Subject } from './past-run.js';
import { Roster, type TaskRecord } from './roster.js';

/** The runs that hold a spec, newest first, and the one of them that is continued. */
export interface Lineage {
  parts: Part[];
  base?: Part;
}

export interface Inheritance {
  roster: Roster;
  /** The base, and the other runs that have acted on its rows. */
  sources: Part[];
  /** Other unfinished runs that have no task besides these. */
  covered: Part[];
  warnings: string[];
}

/** The base is the newest run of these rows. An older one that finished is a job of its own, and is not mixed in. */
export async function lineageOf(subject: Subject, runs: PastRun[], shard?: Shard): Promise<Lineage> {
  const parts: Part[] = [];
  for (const run of runs) {
    const part = await run.partFor(subject);
    if (part) parts.push(part);
  }
  const alike = parts.filter(({ run }) => !run.plan || isDeepStrictEqual(run.plan.shard, shard));
  const newest = [alike[0], alike.find((part) => !part.run.plan || part.isSameFile)];
  const candidates = alike.filter((part) => newest.includes(part) || !part.run.listing.finished);
  // The same spec may have been started with several sets of vars.
  const standing = (part: Part) =>
    part.run.plan && !part.isSameSpec && candidates.some((other) => other.isSameSpec && other.run.isOpen)
      ? 2
      : Number(part.run.plan !== undefined && !part.isSameFile);
  candidates.sort((a, b) => standing(a) - standing(b));
  for (const part of candidates) {
    const { shared, isCovered, isOtherFile } = await overlapOf(part, subject);
    if ((shared.length > 0 || isCovered) && !isOtherFile) return { parts, base: part };
  }
  return { parts, base: candidates[0] };
}

/** All that the base knows, and what unfinished or later runs have done to the same rows. */
export async function inherit(subject: Subject, { parts, base }: Lineage): Promise<Inheritance> {
  const { spec, rows } = subject;
  const warnings = base
    ? await vet(base, subject)
    : [`No run of ${spec.path} is there to continue, so it starts now.`];
  const roster = new Roster(
    spec,
    (await base?.tasks())?.map((task) => ({ ...task })),
  );
  const own = rows && roster.enrol(rows);
  const found: Inheritance = { roster, sources: base ? [base] : [], covered: [], warnings };
  if (!isOnceOnly(spec)) return found;

  const isLater = (part: Part) => base !== undefined && part.id > base.id;
  for (const part of parts) {
    if (part === base || (part.run.listing.finished && !isLater(part))) continue;
    // With other steps or vars, a spec that has no rows is another task.
    if (!spec.rows && part.run.plan && !part.isSameSpec) continue;
    const overlap = await overlapOf(part, subject);
    if (overlap.isOtherFile) continue;
    refuseUntraced(part, subject, overlap);
    if (overlap.isCovered && !part.run.listing.finished) found.covered.push(part);
    const tasks = own ?? namesakes(roster, overlap.shared);
    const news = tasks.flatMap((task, index) => {
      const theirs = overlap.paired[index];
      return theirs?.isMarked && weightOf(theirs) > weightOf(task) ? { task, theirs } : [];
    });
    const isAtWork = overlap.shared.length > 0 && (await part.run.claim()).holder !== undefined;
    if (news.length === 0 && !isAtWork) continue;
    refuseChanges(part, subject);
    for (const { task, theirs } of news)
      Object.assign(task, { isMarked: true, ending: theirs.ending, retried: theirs.retried });
    found.sources.push(part);
    found.warnings.push(
      `Run ${part.id} has acted on ${counted(news.length, 'task')} of ${spec.path}. What it did stands.`,
    );
  }
  return found;
}

/** Refuses a base that cannot be continued, and gives what to warn of in one that can. */
async function vet(base: Part, subject: Subject): Promise<string[]> {
  refuseChanges(base, subject);
  const overlap = await overlapOf(base, subject);
  refuseUntraced(base, subject, overlap);
  if (overlap.edited === 0) return [];
  const alike = `${subject.spec.path} has ${counted(overlap.edited, 'row')} that run ${base.id} acted on, but for columns that the spec does not use.`;
  if (!overlap.isOtherFile) return [`${alike} They count as the same rows.`];
  throw new UsageError(
    `${alike} That run read ${base.record?.file ?? 'other rows'}. If this is the same job, give the rows that place again.`,
  );
}

/** Of two accounts of one row, the one that gives less reason to do it again holds. */
function weightOf({ isMarked, ending }: TaskRecord): number {
  if (ending?.entry.status === 'passed') return 3;
  if (!isMarked) return 0;
  return !ending || ending.isInterrupted ? 2 : 1;
}

/** Rows that come from another spec are not known yet, so tasks are matched by their names alone. */
function namesakes(roster: Roster, tasks: TaskRecord[]): TaskRecord[] {
  const own = new Map(roster.tasks.map((task) => [task.name, task]));
  return tasks.map((task) => own.get(task.name) ?? roster.add(task));
}

/** Refuses what would mix the results of two different jobs, or take one row for another. */
function refuseChanges(part: Part, { spec, rows, record }: Subject): void {
  const refuse = (change: string) =>
    new UsageError(`Run ${part.id} cannot be continued: ${spec.path} ${change}`);
  if (!part.isSameSpec)
    throw refuse(
      'has changed since, or its sub-flows, vars or config have. Put it back. Only rows, rate, concurrency, retries, repeatable and limits may change.',
    );
  if (rows && part.record?.twins !== record.twins)
    throw refuse(
      'has rows that differ only in secret columns, so they are known by their order. Put those rows back as they were.',
    );
}
