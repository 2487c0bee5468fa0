// Decides whether one request was accepted, was refused or is still pending.

import { isSignInAddress, namesSignOut } from '../sign-in.js';
import { vocabulary } from '../words/index.js';
import { isUnstreamed, STREAM_TYPE } from './error-in-body.js';
import type { ExpectedStatus, LoggedRequest } from './log.js';
import { isWrite } from './read-or-write.js';

const SENT_PASSWORD = new RegExp(`${vocabulary.pattern('passwordParameter')}[^=&]*=[^&]`, 'i');

type Refusal = 'status' | 'network' | 'given up' | 'sign-in' | 'error inside' | 'resent';

/** Whether the outcome is still unknown. For a stream the headers are enough, as its body may never end. */
export function isPending(request: LoggedRequest): boolean {
  if (request.isBeingTraced || (request.relayOf && isPending(request.relayOf))) return true;
  if (request.next && isWrite(request)) return isPending(request.next);
  if (request.ended !== undefined) return request.isBeingRead === true;
  if (request.status === undefined) return !request.isSubscription;
  return isWrite(request)
    ? isWhole(request)
    : request.kind !== 'page' && !STREAM_TYPE.test(request.type ?? '');
}

function isWhole({ kind, type = '', hasLength }: LoggedRequest): boolean {
  return (kind === 'fetch' || type.includes('json')) && isUnstreamed(type, hasLength === true);
}

export function refusalOf(request: LoggedRequest): Refusal | undefined {
  const { status, failure, wasGivenUp, hasErrorInside } = request;
  if (request.wasResent) return 'resent';
  if (status !== undefined && status >= 400) return 'status';
  if (hasErrorInside || request.relayOf?.hasErrorInside) return 'error inside';
  if (wasSentToSignIn(request)) return 'sign-in';
  if (failure && (status === undefined || isWhole(request) || !isWrite(request))) return 'network';
  return wasGivenUp && status === undefined ? 'given up' : undefined;
}

export function wasAccepted(request: LoggedRequest): boolean {
  return !isPending(request) && !refusalOf(request);
}

export function hasExpectedStatus(request: LoggedRequest, status: ExpectedStatus | undefined): boolean {
  if (status === undefined || isPending(request) || request.wasResent) return false;
  return status === 'refused' ? refusalOf(request) !== undefined : request.status === status;
}

export function lastHop(request: LoggedRequest): LoggedRequest {
  return request.next ? lastHop(request.next) : request;
}

/** Signing in, out or up leads to such a page by design. */
function wasSentToSignIn(request: LoggedRequest): boolean {
  const { next, url, kind, pageUrl, sent = '' } = request;
  if (!next || (kind !== 'fetch' && !isWrite(request))) return false;
  const landing = lastHop(request);
  const isSignIn = landing.showsSignIn || isSignInAddress(landing.url.href);
  const setsPassword = kind !== 'fetch' && SENT_PASSWORD.test(sent);
  const isSignInFlow =
    isSignInAddress(url.href) ||
    isSignInAddress(pageUrl) ||
    namesSignOut(url.pathname + url.search) ||
    setsPassword;
  return isSignIn && !isSignInFlow;
}
