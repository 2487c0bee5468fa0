// The verdict on what a view was drawn from.
import { ABANDONED_READ_MS } from '../waits/settling.js';
import { STREAM_TYPE } from './answers.js';
import type { LoggedRequest, RequestLogView } from './log.js';
import { isSameOperation, isWrite } from './operations.js';
import { isAsDeclared, isOpen, refusalOf, wasTaken } from './outcome.js';
import { ownEntries } from './own.js';

/** What a tab shows now. */
export interface View {
  document: number;
  url: string;
}

/** The path, with the route that some applications keep after the `#`. */
const routeOf = (url: string) => url.replace(/\?[^#]*/, '').replace(/#(?![/!]).*|\?.*/, '');

/** The site's own reads since the document last went to another route that fetched data for itself. */
export function readsOf(view: View, log: RequestLogView): LoggedRequest[] {
  const reads = ownEntries(
    log,
    (entry) => entry.document === view.document && !/^(page|style)$/.test(entry.kind) && !isWrite(entry),
  );
  const route = routeOf(view.url);
  const move = log.actions.findLast(
    (action) => action.document === view.document && routeOf(action.pageUrl) !== route,
  );
  const since = reads.filter((entry) => entry.startedAt >= (move?.startedAt ?? 0));
  return since.some(({ kind }) => kind === 'fetch') ? since : reads;
}

/** Those that are still coming. One that only asks again what was answered since the last deed is a poll. */
export function openReads(view: View, log: RequestLogView): LoggedRequest[] {
  if (!log.entries.some((entry) => entry.ended === undefined && isOpen(entry))) return [];
  const reads = readsOf(view, log);
  const since = log.actions.at(-1)?.startedAt ?? 0;
  const isPoll = (entry: LoggedRequest) =>
    reads.some((each) => each.startedAt >= since && wasTaken(each) && isSameOperation(each, entry));
  return reads.filter(
    (entry) => entry.kind !== 'socket' && entry.ended === undefined && isOpen(entry) && !isPoll(entry),
  );
}

/** All that the site did not give, and has not given since. */
export function refusedReads(view: View, log: RequestLogView): LoggedRequest[] {
  const reads = readsOf(view, log);
  const isMadeGood = (failed: LoggedRequest) =>
    reads.some((later) => {
      if (later.began <= failed.began || !wasTaken(later)) return false;
      // A socket's library may fall back on plain requests, and a search is dropped for a newer one.
      const isReplaced = failed.kind === 'socket' || failed.wasGivenUp;
      return isReplaced ? later.url.pathname === failed.url.pathname : isSameOperation(later, failed);
    });
  const wasUnwanted = ({ startedAt, endedAt = 0, action, actionAtEnd }: LoggedRequest) =>
    endedAt - startedAt < ABANDONED_READ_MS || action !== actionAtEnd;
  return reads.filter((entry) => {
    const refusal = entry.ended === undefined ? undefined : refusalOf(entry);
    if (!refusal || (refusal === 'given up' && wasUnwanted(entry))) return false;
    return !isAsDeclared(entry, log.actions[entry.action]?.status) && !isMadeGood(entry);
  });
}

/** Those that leave the view unfit to be read, or to show that something is not there. */
export function failedReads(
  view: View,
  log: RequestLogView,
  purpose: 'reading' | 'absence',
): LoggedRequest[] {
  return refusedReads(view, log).filter((entry) => {
    const [refusal, { status = 0 }] = [refusalOf(entry), entry];
    if (isBrokenStream(entry)) return false;
    // A visitor who is not signed in may be refused one part, and rightly read the rest.
    if (refusal === 'sign-in' || status === 401 || status === 403) return purpose === 'absence';
    return refusal !== 'status' || status >= 500 || status === 429 || status === 408;
  });
}

function isBrokenStream(entry: LoggedRequest): boolean {
  const { kind, status = 400, failure, type = '' } = entry;
  const isStream = isWrite(entry) ? !refusalOf(entry) : STREAM_TYPE.test(type);
  return kind === 'fetch' && status < 400 && failure !== undefined && isStream;
}

/** The last deed's answers that were coming bit by bit when their connection broke, and were not asked for again. */
export function brokenStreams(view: View, log: RequestLogView): LoggedRequest[] {
  const caused = ownEntries(
    log,
    ({ document, action }) => document === view.document && action === log.actions.length - 1,
  );
  const isResumed = (broken: LoggedRequest) =>
    caused.some((later) => later.began > broken.began && later.url.pathname === broken.url.pathname);
  return caused.filter((entry) => isBrokenStream(entry) && !isResumed(entry));
}
