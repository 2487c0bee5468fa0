// The verdict on what a task has sent.
import type { LoggedRequest, PageAction, RequestLogView } from './log.js';
import { isSameOperation, isWrite, targetOf } from './operations.js';
import { isAsDeclared, isOpen, refusalOf, wasTaken } from './outcome.js';
import { ownEntries } from './own.js';

/** When a deed's write was sent: as part of it, or from behind a timer. */
export type Timing = 'at once' | 'later';

export function writesIn(log: RequestLogView): LoggedRequest[] {
  return ownEntries(log, isWrite);
}

/** Those that the site has yet to answer. */
export function openWrites(log: RequestLogView): LoggedRequest[] {
  const open = ownEntries(log, (entry) => isOpen(entry) && isWrite(entry));
  const writes = open.length > 0 ? writesIn(log) : [];
  return open.filter((entry) => !isRoutine(entry, writes, log));
}

/** Those that the site did not take, and that nothing has made good or declared. */
export function refusedWrites(log: RequestLogView): LoggedRequest[] {
  const writes = writesIn(log);
  return writes.filter(
    (entry) =>
      !isOpen(entry) &&
      refusalOf(entry) &&
      !isAsDeclared(entry, log.actions[entry.action]?.status) &&
      // Before anything is done on a page, this only says that the visitor is not signed in.
      !(entry.status === 401 && !followsInput(entry, log)) &&
      !isRoutine(entry, writes, log) &&
      !writes.some((later) => makesGood(later, entry) && wasTaken(later)),
  );
}

/** Whether `later` would take the refusal of `lost` back, if the site took it. */
function makesGood(later: LoggedRequest, lost: LoggedRequest): boolean {
  if (later.began <= lost.began || lost.wasResent) return false;
  if (lost.method === 'PUT' && targetOf(later) === targetOf(lost)) return true;
  // Two that were under way together are two writes, unless the first was dropped for the second.
  const isRetry = lost.wasGivenUp || later.began > (lost.answered ?? lost.ended ?? lost.began);
  return isRetry && later.action <= (lost.actionAtEnd ?? lost.action) && isSameOperation(later, lost);
}

function followsInput({ document, startedAt }: LoggedRequest, { actions }: RequestLogView): boolean {
  return actions.some(
    (action) => action.isInput && action.document === document && action.startedAt <= startedAt,
  );
}

/** A loop's request that carries nothing of the task's: it was sent before any input, or the site has it already. */
function isRoutine(entry: LoggedRequest, writes: LoggedRequest[], log: RequestLogView): boolean {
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
export function answersTo(action: PageAction, log: RequestLogView): LoggedRequest[] {
  const caused = ownEntries(
    log,
    (entry) => entry.action === action.id && /^(page|frame|fetch)$/.test(entry.kind),
  );
  const writes = caused.filter(isWrite);
  return writes.length > 0 ? writes : caused;
}

export function timingOf(action: PageAction, writes: LoggedRequest[]): Timing | undefined {
  const own = writes.filter((entry) => entry.action === action.id && !entry.cause?.isFromLoop);
  if (own.length === 0) return undefined;
  return own.some(({ cause }) => !cause?.wasDelayed) ? 'at once' : 'later';
}

/** Whether a deed that is known to write has. A page may gather what it puts off into one request. */
export function hasWritten(
  action: PageAction,
  known: Timing,
  writes: LoggedRequest[],
  { actions }: RequestLogView,
): boolean {
  const until = actions[action.id + 1]?.startedAt ?? Number.POSITIVE_INFINITY;
  return writes.some(({ action: id, startedAt, cause }) => {
    if (known === 'later') return startedAt >= action.startedAt && (id === action.id || cause?.wasDelayed);
    // The page may have queued it behind an earlier deed's request.
    const isInTurn = startedAt >= action.startedAt && startedAt < until && !cause?.wasDelayed;
    return !cause?.isFromLoop && (id === action.id || isInTurn);
  });
}

export type Sent = 'nothing' | 'read' | 'write';

/** The most that has been sent since the log had `count` entries. */
export function sentSince(count: number, log: RequestLogView): Sent {
  const since = log.entries.slice(count).filter(({ kind }) => /^(page|frame|fetch)$/.test(kind));
  // A request that the spec ignores has still reached the site, and must not be sent twice.
  const unfiltered = { ...log, ignored: [] };
  if (ownEntries(unfiltered, (entry) => since.includes(entry) && isWrite(entry)).length > 0) return 'write';
  return since.length > 0 ? 'read' : 'nothing';
}
