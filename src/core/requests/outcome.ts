// How one request has ended.

import { isSignInAddress, namesSignOut } from '../sign-in.js';
import { vocabulary } from '../words/index.js';
import { isWholeAnswer, STREAM_TYPE } from './answers.js';
import type { Declared, LoggedRequest } from './log.js';
import { isWrite } from './operations.js';

const SENT_PASSWORD = new RegExp(`${vocabulary.pattern('passwordParameter')}[^=&]*=[^&]`, 'i');

export type Refusal = 'status' | 'network' | 'given up' | 'sign-in' | 'error inside' | 'resent';

/** Whether it is still unknown how the site took it. The head of a stream says so: the rest may never end. */
export function isOpen(entry: LoggedRequest): boolean {
  if (entry.isBeingTraced || (entry.relayOf && isOpen(entry.relayOf))) return true;
  if (entry.next && isWrite(entry)) return isOpen(entry.next);
  if (entry.ended !== undefined) return entry.isBeingRead === true;
  if (entry.status === undefined) return !entry.isSubscription;
  return isWrite(entry) ? isWhole(entry) : entry.kind !== 'page' && !STREAM_TYPE.test(entry.type ?? '');
}

function isWhole({ kind, type = '', hasLength }: LoggedRequest): boolean {
  return (kind === 'fetch' || type.includes('json')) && isWholeAnswer(type, hasLength === true);
}

export function refusalOf(entry: LoggedRequest): Refusal | undefined {
  const { status, failure, wasGivenUp, hasErrorInside } = entry;
  if (entry.wasResent) return 'resent';
  if (status !== undefined && status >= 400) return 'status';
  if (hasErrorInside || entry.relayOf?.hasErrorInside) return 'error inside';
  if (wasSentToSignIn(entry)) return 'sign-in';
  if (failure && (status === undefined || isWhole(entry) || !isWrite(entry))) return 'network';
  return wasGivenUp && status === undefined ? 'given up' : undefined;
}

export function wasTaken(entry: LoggedRequest): boolean {
  return !isOpen(entry) && !refusalOf(entry);
}

export function isAsDeclared(entry: LoggedRequest, status: Declared | undefined): boolean {
  if (status === undefined || isOpen(entry) || entry.wasResent) return false;
  return status === 'refused' ? refusalOf(entry) !== undefined : entry.status === status;
}

export function lastHop(entry: LoggedRequest): LoggedRequest {
  return entry.next ? lastHop(entry.next) : entry;
}

/** Signing in, out or up leads to such a page by design. */
function wasSentToSignIn(entry: LoggedRequest): boolean {
  const { next, url, kind, pageUrl, sent = '' } = entry;
  if (!next || (kind !== 'fetch' && !isWrite(entry))) return false;
  const landing = lastHop(entry);
  const isSignIn = landing.showsSignIn || isSignInAddress(landing.url.href);
  const setsPassword = kind !== 'fetch' && SENT_PASSWORD.test(sent);
  const isAtDoor =
    isSignInAddress(url.href) ||
    isSignInAddress(pageUrl) ||
    namesSignOut(url.pathname + url.search) ||
    setsPassword;
  return isSignIn && !isAtDoor;
}
