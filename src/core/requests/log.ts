// What the request log holds. The functions beside this file judge it, and know no browser or clock.
import type { RequestPattern } from './pattern.js';

/** A status that a step's request must get, or `refused` for a refusal of any kind. */
export type ExpectedStatus = number | 'refused';

/** Something that taskrun did to a page: a step's input or navigation, or a click that turned a list's page. */
export interface PageAction {
  /** Its index among the task's actions. */
  id: number;
  step: number;
  startedAt: number;
  /** The tab's top document at the time, and its address. */
  document: number;
  pageUrl: string;
  /** The address of the frame that was worked in. */
  frameUrl?: string;
  /** It did more than navigate or look. */
  isInput: boolean;
  status?: ExpectedStatus;
}

/** What triggered a script's request, as the page saw it. */
export interface Cause {
  /** When the first of the timers and requests that led to it began. */
  origin: number;
  /** It waited behind a timer. */
  wasDelayed: boolean;
  /** A loop that runs by itself sent it. */
  isFromLoop: boolean;
}

export interface SocketMessage {
  at: number;
  isSent: boolean;
  /** Its start. */
  text: string;
}

/** One request, or one hop of a redirect. Times are in milliseconds. */
export interface LoggedRequest {
  /** Starts, responses and ends are numbered in one series, since several may share a millisecond. */
  began: number;
  answered?: number;
  ended?: number;
  startedAt: number;
  endedAt?: number;
  method: string;
  url: URL;
  /** A `page` is a tab's top document, and a `frame` any other. */
  kind: 'page' | 'frame' | 'script' | 'style' | 'fetch' | 'socket' | 'beacon';
  /** The top document that it belongs to, and that document's address when it began. */
  document: number;
  pageUrl: string;
  /** The step in or after which it began. */
  step: number;
  /** The action that caused it, and the latest one when it ended. -1 is before any. */
  action: number;
  actionAtEnd?: number;
  cause?: Cause;
  /** Its body, or what stands for one that holds files. Undefined when the browser does not tell. */
  sent?: string;
  sentType?: string;
  hasAuthorization?: boolean;
  /** It is an `EventSource`, whose server may say nothing until there is news. */
  isSubscription?: boolean;

  status?: number;
  /** The response's content type, and whether it has a stated length. */
  type?: string;
  hasLength?: boolean;
  /** The request that a service worker forwarded it as. That one has the site's response. */
  relay?: LoggedRequest;
  /** On a forwarded request: the page's own. The browser keeps the response body only on that one. */
  relayOf?: LoggedRequest;
  /** Where it was redirected. */
  next?: LoggedRequest;
  /** The network's reason for ending it early. */
  failure?: string;
  /** The page, or leaving the page, ended it early. */
  wasGivenUp?: boolean;
  /** It has ended, and its response body is being fetched from the browser. */
  isBeingRead?: boolean;
  /** Its connection dropped once it had gone out, and the browser sent it again. Not known while `isBeingTraced`. */
  wasResent?: boolean;
  isBeingTraced?: boolean;
  /** The start of the response body, where it affects the result. */
  answer?: string;
  hasErrorInside?: boolean;
  showsSignIn?: boolean;
  /** A socket's latest messages. */
  messages?: SocketMessage[];
}

/** A task's requests, with what its spec declares about them. */
export interface RequestLogView {
  /** In the order in which they began. */
  readonly entries: readonly LoggedRequest[];
  readonly actions: readonly PageAction[];
  /** The hosts that the spec names. */
  readonly hosts: readonly string[];
  readonly ignored: readonly RequestPattern[];
}

// What the script in the page tells the request log. It goes by the console, which keeps it in order with
// the browser's own events and delivers it even if the page leaves at once.

export const NOTE_MARK = 'taskrun:';

export interface RequestNote {
  id: string;
  method: string;
  url: string;
  cause: Cause;
  /** It was sent while the page unloaded, like a beacon, so no response will be seen. */
  isParting: boolean;
  /** Stands for a body that the browser may not show. */
  digest?: string;
}

/** A response with an error inside. */
export interface ResponseNote {
  id: string;
  answer: string;
}
