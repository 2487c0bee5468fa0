// Decides whether the requests that loaded a page's data have failed or are still pending.
import { ABANDONED_READ_MS } from '../waits/settling.js';
import { STREAM_TYPE } from './error-in-body.js';
import type { LoggedRequest, RequestLogView } from './log.js';
import { ownRequests } from './own-requests.js';
import { isSameOperation, isWrite } from './read-or-write.js';
import { hasExpectedStatus, isPending, refusalOf, wasAccepted } from './request-outcome.js';

/** What a tab shows now. */
export interface View {
  document: number;
  url: string;
}

/** The path, with the route that some applications keep after the `#`. */
const routeOf = (url: string) => url.replace(/\?[^#]*/, '').replace(/#(?![/!]).*|\?.*/, '');

/** The site's own reads since the document last went to another route that fetched data for itself. */
export function readsOf(view: View, log: RequestLogView): LoggedRequest[] {
  const reads = ownRequests(
    log,
    (request) =>
      request.document === view.document && !/^(page|style)$/.test(request.kind) && !isWrite(request),
  );
  const route = routeOf(view.url);
  const move = log.actions.findLast(
    (action) => action.document === view.document && routeOf(action.pageUrl) !== route,
  );
  const since = reads.filter((request) => request.startedAt >= (move?.startedAt ?? 0));
  return since.some(({ kind }) => kind === 'fetch') ? since : reads;
}

/** Reads that are pending. One that repeats a read that succeeded since the last action is a poll, and is skipped. */
export function pendingReads(view: View, log: RequestLogView): LoggedRequest[] {
  if (!log.entries.some((request) => request.ended === undefined && isPending(request))) return [];
  const reads = readsOf(view, log);
  const since = log.actions.at(-1)?.startedAt ?? 0;
  const isPoll = (request: LoggedRequest) =>
    reads.some((each) => each.startedAt >= since && wasAccepted(each) && isSameOperation(each, request));
  return reads.filter(
    (request) =>
      request.kind !== 'socket' && request.ended === undefined && isPending(request) && !isPoll(request),
  );
}

/** Reads that the site refused, and that no later read has replaced. */
export function refusedReads(view: View, log: RequestLogView): LoggedRequest[] {
  const reads = readsOf(view, log);
  const isReplacedLater = (failed: LoggedRequest) =>
    reads.some((later) => {
      if (later.began <= failed.began || !wasAccepted(later)) return false;
      // A socket's library may fall back on plain requests, and a search is dropped for a newer one.
      const isReplaced = failed.kind === 'socket' || failed.wasGivenUp;
      return isReplaced ? later.url.pathname === failed.url.pathname : isSameOperation(later, failed);
    });
  const wasUnwanted = ({ startedAt, endedAt = 0, action, actionAtEnd }: LoggedRequest) =>
    endedAt - startedAt < ABANDONED_READ_MS || action !== actionAtEnd;
  return reads.filter((request) => {
    const refusal = request.ended === undefined ? undefined : refusalOf(request);
    if (!refusal || (refusal === 'given up' && wasUnwanted(request))) return false;
    return !hasExpectedStatus(request, log.actions[request.action]?.status) && !isReplacedLater(request);
  });
}

/** Refused reads that make the page unreliable for reading, or for proving that something is absent. */
export function failedReads(
  view: View,
  log: RequestLogView,
  purpose: 'reading' | 'absence',
): LoggedRequest[] {
  return refusedReads(view, log).filter((request) => {
    const [refusal, { status = 0 }] = [refusalOf(request), request];
    if (isBrokenStream(request)) return false;
    // A visitor who is not signed in may be refused one part, and rightly read the rest.
    if (refusal === 'sign-in' || status === 401 || status === 403) return purpose === 'absence';
    return refusal !== 'status' || status >= 500 || status === 429 || status === 408;
  });
}

function isBrokenStream(request: LoggedRequest): boolean {
  const { kind, status = 400, failure, type = '' } = request;
  const isStream = isWrite(request) ? !refusalOf(request) : STREAM_TYPE.test(type);
  return kind === 'fetch' && status < 400 && failure !== undefined && isStream;
}

/** The last action's streamed responses whose connection broke, and that were not requested again. */
export function brokenStreams(view: View, log: RequestLogView): LoggedRequest[] {
  const caused = ownRequests(
    log,
    ({ document, action }) => document === view.document && action === log.actions.length - 1,
  );
  const isResumed = (broken: LoggedRequest) =>
    caused.some((later) => later.began > broken.began && later.url.pathname === broken.url.pathname);
  return caused.filter((request) => isBrokenStream(request) && !isResumed(request));
}
