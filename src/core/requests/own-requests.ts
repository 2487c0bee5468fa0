// Which requests are the site's own, and which never affect a task's result.
import { hostOf, isOwnHost, isSameSite } from '../hosts.js';
import type { LoggedRequest, RequestLogView } from './log.js';
import { type Addressed, matchesRequest } from './pattern.js';

/** The paths that OTLP and Sentry publish for their collectors. */
const COLLECTOR_PATH = /^\/(?:v1\/(?:traces|metrics|logs)|api\/\d+\/envelope\/?)$/;
/** What the browser itself sends about a page's security policy. */
const REPORT_TYPE = /^application\/(?:csp-report|reports\+json)/;

export function isIgnored(
  { ignored }: RequestLogView,
  request: Addressed & Partial<Pick<LoggedRequest, 'kind' | 'sentType'>>,
): boolean {
  const { method, url, kind, sentType = '' } = request;
  const isCollected = method === 'POST' && kind !== 'page' && COLLECTOR_PATH.test(url.pathname);
  return (
    kind === 'beacon' ||
    isCollected ||
    REPORT_TYPE.test(sentType) ||
    ignored.some((pattern) => matchesRequest(pattern, request))
  );
}

/** The requests that can affect the result: those that `wanted` picks, if they are the site's own and not ignored. */
export function ownRequests(
  log: RequestLogView,
  wanted: (request: LoggedRequest) => boolean,
): LoggedRequest[] {
  const picked = log.entries.filter(wanted);
  if (picked.length === 0) return picked;
  const authorized = new Set(log.entries.flatMap((each) => (each.hasAuthorization ? each.url.host : [])));
  // A frame that a step works in is the page, whoever serves it.
  const workedIn = [
    ...new Set(log.actions.flatMap(({ frameUrl }) => (frameUrl ? `http://${hostOf(frameUrl)}` : []))),
  ];
  const isOwn = ({ kind, url, pageUrl }: LoggedRequest) =>
    (kind === 'page' && url.protocol !== 'file:') ||
    authorized.has(url.host) ||
    isSameSite(url.href, pageUrl) ||
    isOwnHost(url.href, log.hosts) ||
    workedIn.some((frameUrl) => isSameSite(url.href, frameUrl));
  return picked.filter((request) => !request.relay && isOwn(request) && !isIgnored(log, request));
}
