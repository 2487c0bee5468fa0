// The verdict on what a task has sent.
import type { Deed, Entry, Log } from './entry.js';
import { isSameOperation, isWrite, targetOf } from './operations.js';
import { isAsDeclared, isOpen, refusalOf, wasTaken } from './outcome.js';
import { ownEntries } from './own.js';

/** When a deed's write was sent: as part of it, or from behind a timer. */
export type Timing = 'at once' | 'later';

export function writesIn(log: Log): Entry[] {
  return ownEntries(log, isWrite);
}

/** Those that the site has yet to answer. */
export function openWrites(log: Log): Entry[] {
  const open = ownEntries(log, (entry) => isOpen(entry) && isWrite(entry));
  const writes = open.length > 0 ? writesIn(log) : [];
  return open.filter((entry) => !isRoutine(entry, writes, log));
}

/** Those that the site did not take, and that nothing has made good or declared. */
export function lostWrites(log: Log): Entry[] {
  const writes = writesIn(log);
  return writes.filter(
    (entry) =>
      !isOpen(entry) &&
      refusalOf(entry) &&
      !isAsDeclared(entry, log.deeds[entry.deed]?.status) &&
      // Before anything is done on a page, this only says that the visitor is not signed in.
      !(entry.status === 401 && !followsInput(entry, log)) &&
      !isRoutine(entry, writes, log) &&
      !writes.some((later) => makesGood(later, entry) && wasTaken(later)),
  );
}

/** Whether `later` would take the refusal of `lost` back, if the site took it. */
function makesGood(later: Entry, lost: Entry): boolean {
  if (later.began <= lost.began || lost.wasResent) return false;
  if (lost.method === 'PUT' && targetOf(later) === targetOf(lost)) return true;
  // Two that were under way together are two writes, unless the first was dropped for the second.
  const isRetry = lost.wasGivenUp || later.began > (lost.answered ?? lost.ended ?? lost.began);
  return isRetry && later.deed <= (lost.deedAtEnd ?? lost.deed) && isSameOperation(later, lost);
}

function followsInput({ document, startedAt }: Entry, { deeds }: Log): boolean {
  return deeds.some((deed) => deed.isInput && deed.document === document && deed.startedAt <= startedAt);
}

/** A loop's request that carries nothing of the task's: it was sent before any input, or the site has it already. */
function isRoutine(entry: Entry, writes: Entry[], log: Log): boolean {
  if (!entry.cause?.isFromLoop) return false;
  if (!followsInput(entry, log)) return true;
  const before = writes.filter((each) => each.began < entry.began && targetOf(each) === targetOf(entry));
  // Whatever else was sent there since may have replaced it.
  const unchanged = before.slice(before.findLastIndex((each) => !isSameOperation(each, entry)) + 1);
  return unchanged.some(
    (earlier) => earlier.cause?.isFromLoop && (wasTaken(earlier) || !followsInput(earlier, log)),
  );
}

/** The requests that could meet a deed's `status`: its writes, or if it sent none, its reads. */
export function answersTo(deed: Deed, log: Log): Entry[] {
  const caused = ownEntries(
    log,
    (entry) => entry.deed === deed.id && /^(page|frame|fetch)$/.test(entry.kind),
  );
  const writes = caused.filter(isWrite);
  return writes.length > 0 ? writes : caused;
}

export function timingOf(deed: Deed, writes: Entry[]): Timing | undefined {
  const own = writes.filter((entry) => entry.deed === deed.id && !entry.cause?.isFromLoop);
  if (own.length === 0) return undefined;
  return own.some(({ cause }) => !cause?.wasPutOff) ? 'at once' : 'later';
}

/** Whether a deed that is known to write has. A page may gather what it puts off into one request. */
export function hasWritten(deed: Deed, known: Timing, writes: Entry[], { deeds }: Log): boolean {
  const until = deeds[deed.id + 1]?.startedAt ?? Number.POSITIVE_INFINITY;
  return writes.some(({ deed: id, startedAt, cause }) => {
    if (known === 'later') return startedAt >= deed.startedAt && (id === deed.id || cause?.wasPutOff);
    // The page may have queued it behind an earlier deed's request.
    const isInTurn = startedAt >= deed.startedAt && startedAt < until && !cause?.wasPutOff;
    return !cause?.isFromLoop && (id === deed.id || isInTurn);
  });
}

export type Sent = 'nothing' | 'read' | 'write';

/** The most that has been sent since the log had `count` entries. */
export function sentSince(count: number, log: Log): Sent {
  const since = log.entries.slice(count).filter(({ kind }) => /^(page|frame|fetch)$/.test(kind));
  // A request that the spec ignores has still reached the site, and must not be sent twice.
  const unfiltered = { ...log, ignored: [] };
  if (ownEntries(unfiltered, (entry) => since.includes(entry) && isWrite(entry)).length > 0) return 'write';
  return since.length > 0 ? 'read' : 'nothing';
}
