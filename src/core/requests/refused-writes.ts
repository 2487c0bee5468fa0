// Decides which of a task's writes were refused or are still pending, and whether an action has written.

import type { LoggedRequest, PageAction, RequestLogView } from './log.js';
import { ownRequests } from './own-requests.js';
import { isSameOperation, isWrite, targetOf } from './read-or-write.js';
import { hasExpectedStatus, isPending, refusalOf, wasAccepted } from './request-outcome.js';

/** When an action's write was sent: at once, or after a timer. */
export type Timing = 'at once' | 'later';

export const isPageOrFetch = ({ kind }: LoggedRequest) => /^(page|frame|fetch)$/.test(kind);

export function writesIn(log: RequestLogView): LoggedRequest[] {
  return ownRequests(log, isWrite);
}

/** Writes that have no response yet. */
export function pendingWrites(log: RequestLogView): LoggedRequest[] {
  const open = ownRequests(log, (request) => isPending(request) && isWrite(request));
  const writes = open.length > 0 ? writesIn(log) : [];
  return open.filter((request) => !isRoutine(request, writes, log));
}

/** Writes that the site refused, unless a retry succeeded or the step's `status` expects the refusal. */
export function refusedWrites(log: RequestLogView): LoggedRequest[] {
  const writes = writesIn(log);
  return writes.filter(
    (request) =>
      !isPending(request) &&
      refusalOf(request) &&
      !hasExpectedStatus(request, log.actions[request.action]?.status) &&
      // Before anything is done on a page, this only says that the visitor is not signed in.
      !(request.status === 401 && !followsInput(request, log)) &&
      !isRoutine(request, writes, log) &&
      !writes.some((later) => makesUpFor(later, request) && wasAccepted(later)),
  );
}

/** Whether `later`, if the site accepts it, makes up for the refusal of `refused`. */
function makesUpFor(later: LoggedRequest, refused: LoggedRequest): boolean {
  if (later.began <= refused.began || refused.wasResent) return false;
  if (refused.method === 'PUT' && targetOf(later) === targetOf(refused)) return true;
  // Two that were under way together are two writes, unless the first was dropped for the second.
  const isRetry = refused.wasGivenUp || later.began > (refused.answered ?? refused.ended ?? refused.began);
  return (
    isRetry && later.action <= (refused.actionAtEnd ?? refused.action) && isSameOperation(later, refused)
  );
}

function followsInput({ document, startedAt }: LoggedRequest, { actions }: RequestLogView): boolean {
  return actions.some(
    (action) => action.isInput && action.document === document && action.startedAt <= startedAt,
  );
}

/** A loop's request that carries nothing of the task's: it was sent before any input, or the site has it already. */
function isRoutine(request: LoggedRequest, writes: LoggedRequest[], log: RequestLogView): boolean {
  if (!request.cause?.isFromLoop) return false;
  if (!followsInput(request, log)) return true;
  const before = writes.filter((each) => each.began < request.began && targetOf(each) === targetOf(request));
  // Whatever else was sent there since may have replaced it.
  const unchanged = before.slice(before.findLastIndex((each) => !isSameOperation(each, request)) + 1);
  return unchanged.some(
    (earlier) => earlier.cause?.isFromLoop && (wasAccepted(earlier) || !followsInput(earlier, log)),
  );
}

/** The requests that could meet an action's `status`: its writes, or if it sent none, its reads. */
export function requestsForStatus(action: PageAction, log: RequestLogView): LoggedRequest[] {
  const caused = ownRequests(log, (request) => request.action === action.id && isPageOrFetch(request));
  const writes = caused.filter(isWrite);
  return writes.length > 0 ? writes : caused;
}

export function timingOf(action: PageAction, writes: LoggedRequest[]): Timing | undefined {
  const own = writes.filter((request) => request.action === action.id && !request.cause?.isFromLoop);
  if (own.length === 0) return undefined;
  return own.some(({ cause }) => !cause?.wasDelayed) ? 'at once' : 'later';
}

/** Whether an action that is known to write has done so. A page may batch delayed writes into one request. */
export function hasWritten(
  action: PageAction,
  known: Timing,
  writes: LoggedRequest[],
  { actions }: RequestLogView,
): boolean {
  const until = actions[action.id + 1]?.startedAt ?? Number.POSITIVE_INFINITY;
  return writes.some(({ action: id, startedAt, cause }) => {
    if (known === 'later') return startedAt >= action.startedAt && (id === action.id || cause?.wasDelayed);
    // The page may have queued it behind an earlier action's request.
    const isInTurn = startedAt >= action.startedAt && startedAt < until && !cause?.wasDelayed;
    return !cause?.isFromLoop && (id === action.id || isInTurn);
  });
}

export type Sent = 'nothing' | 'read' | 'write';

/** The most that has been sent since the log had `count` entries. */
export function sentSince(count: number, log: RequestLogView): Sent {
  const since = log.entries.slice(count).filter(isPageOrFetch);
  // A request that the spec ignores has still reached the site, and must not be sent twice.
  const unfiltered = { ...log, ignored: [] };
  if (ownRequests(unfiltered, (request) => since.includes(request) && isWrite(request)).length > 0)
    return 'write';
  return since.length > 0 ? 'read' : 'nothing';
}
