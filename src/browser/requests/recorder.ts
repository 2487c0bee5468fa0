// Turns the browser's events into entries of the request log.

import type { BrowserContext, ConsoleMessage, Frame, Page, Request, Response } from 'playwright';
import { isWebOrFile } from '../../core/addresses.js';
import { isRecord, parseJson } from '../../core/json.js';
import type { LoggedRequest } from '../../core/requests/log.js';
import { NOTE_MARK, type ResponseNote } from '../../core/requests/log.js';
import { isWrite } from '../../core/requests/read-or-write.js';
import type { FailureNote, SocketNote, WorkerNote } from '../../injected/activity/traffic-notes.js';
import type { WriteNote } from '../../injected/activity/write-notes.js';
import { isCancelledOrInterrupted } from '../page/errors.js';
import { type NetworkSupport, supportOf } from './network-support.js';
import { NotedTraffic, unseenWorker } from './noted-traffic.js';
import { Relays } from './relays.js';
import { type RequestLog, recordSocket } from './request-log.js';
import { ResponseReader } from './response-reader.js';

const KINDS: Record<string, LoggedRequest['kind']> = {
  document: 'frame',
  script: 'script',
  stylesheet: 'style',
  fetch: 'fetch',
  xhr: 'fetch',
  eventsource: 'fetch',
  ping: 'beacon',
  cspreport: 'beacon',
};
const MOST_SENT = 200_000;
const MOST_NOTES = 100;

interface Tabs {
  /** Whether a page is this user's. A context may hold other people's too. */
  has(page: Page): boolean;
  current(): Page;
}

/** Records one user's requests. */
export class Recorder {
  readonly responses = new ResponseReader();
  readonly relays = new Relays();
  private readonly entries = new WeakMap<Request, LoggedRequest>();
  private readonly open = new Map<LoggedRequest, Frame | undefined>();
  private readonly documents = new WeakMap<Page, number>();
  /** The document that each frame is about to show. */
  private readonly incoming = new WeakMap<Frame, LoggedRequest>();
  private readonly unmatched: WriteNote[] = [];
  private readonly noted = new Map<string, LoggedRequest>();
  /** Writes that a service worker got, in a browser that does not show what it did with them. */
  private readonly controlled = new WeakSet<LoggedRequest>();
  private readonly support: NetworkSupport;
  private readonly traffic: NotedTraffic;

  constructor(
    readonly log: RequestLog,
    private readonly context: BrowserContext,
    private readonly tabs: Tabs,
  ) {
    this.support = supportOf(context.browser());
    this.traffic = new NotedTraffic(log, this.support);
    context.on('request', this.onRequest).on('response', this.onResponse).on('console', this.onConsole);
    context.on('requestfinished', this.onEnd).on('requestfailed', this.onEnd);
  }

  stop(): void {
    const { context } = this;
    context.off('request', this.onRequest).off('response', this.onResponse).off('console', this.onConsole);
    context.off('requestfinished', this.onEnd).off('requestfailed', this.onEnd);
  }

  follow(page: Page): void {
    page.on('framenavigated', (frame) => this.onNavigated(frame));
    page.on('framedetached', (frame) => this.abandon((each) => each === frame));
    page.on('close', () => this.abandon((each) => each.page() === page));
    page.on('websocket', (socket) =>
      recordSocket(socket, this.log, { document: this.documentOf(page), pageUrl: page.url() }),
    );
  }

  documentOf(page: Page): number {
    const document = this.documents.get(page) ?? this.log.next();
    this.documents.set(page, document);
    return document;
  }

  private readonly onRequest = (request: Request) => {
    const [method, address] = [request.method(), request.url()];
    const [frame, before] = [frameOf(request), this.entryOf(request.redirectedFrom())];
    const isRead = method === 'GET';
    const kind = before?.kind ?? KINDS[request.resourceType()] ?? (isRead ? undefined : 'fetch');
    if (!kind || /^(HEAD|OPTIONS)$/.test(method) || !isWebOrFile(address)) return;
    // A service worker reads for its caches, and what the page asked of it is recorded as the page's.
    if (frame ? !this.tabs.has(frame.page()) : isRead && !before && request.serviceWorker()) return;

    const page = frame?.page() ?? this.tabs.current();
    const headers = request.headers();
    const note = isRead || before || !frame ? undefined : this.takeNote(method, address);
    const entry = this.log.begin({
      method,
      url: new URL(address),
      kind: note?.isParting ? 'beacon' : kind === 'frame' && !frame?.parentFrame() ? 'page' : kind,
      document: before?.document ?? this.documentOf(page),
      pageUrl: before?.pageUrl ?? page.url(),
      cause: note?.cause ?? before?.cause,
      sent: note?.digest ?? sentBy(request),
      sentType: headers['content-type'],
      hasAuthorization: 'authorization' in headers,
      isSubscription: request.resourceType() === 'eventsource',
    });
    if (before) before.next = entry;
    if (note) this.noted.set(note.id, entry);
    if (note?.isControlled && !this.support.showsWorkers) this.controlled.add(entry);
    if (frame && request.isNavigationRequest()) this.incoming.set(frame, entry);
    if (!isRead && !before) this.relays.add(entry, request.serviceWorker() !== null);
    this.entries.set(request, entry);
    this.open.set(entry, frame);
  };

  private readonly onResponse = (response: Response) => {
    const entry = this.entryOf(response.request());
    if (!entry) return;
    const headers = response.headers();
    if (!response.fromServiceWorker()) this.relays.drop(entry);
    // A server dates its responses. One without a date is the worker's own, and says nothing of the site.
    if (this.controlled.has(entry) && response.ok() && !headers.date) {
      this.entries.delete(response.request());
      this.open.delete(entry);
      return this.log.end(entry, { failure: unseenWorker('service') });
    }
    this.responses.note(entry, response);
    entry.answered = this.log.next();
    entry.status = response.status();
    entry.type = headers['content-type'];
    entry.hasLength = 'content-length' in headers;
    void this.support.traceResend?.(entry, response.request());
  };

  private readonly onEnd = (request: Request) => {
    const entry = this.entryOf(request);
    if (!entry) return;
    const failure = request.failure()?.errorText;
    this.open.delete(entry);
    this.log.end(entry, failure && isCancelledOrInterrupted(failure) ? { wasGivenUp: true } : { failure });
    const response = request.existingResponse();
    if (!response) void this.support.traceResend?.(entry, request);
    if (response && !failure) this.responses.add(entry, response);
  };

  private readonly onConsole = (message: ConsoleMessage) => {
    const text = message.text();
    const parsed = text.startsWith(NOTE_MARK) ? parseJson(text.slice(NOTE_MARK.length)) : undefined;
    if (!isRecord(parsed)) return;
    const note = parsed as unknown as WriteNote | ResponseNote | SocketNote | WorkerNote | FailureNote;
    const page = message.page();
    if ('socket' in note || 'worker' in note) {
      if (page && this.tabs.has(page))
        this.traffic.add(note, { document: this.documentOf(page), pageUrl: page.url() });
    } else if ('hasFailed' in note) this.endUnanswered(note, page);
    else if ('answer' in note)
      Object.assign(this.noted.get(note.id) ?? {}, { answer: String(note.answer), hasErrorInside: true });
    else if (this.unmatched.push(note) > MOST_NOTES) this.unmatched.shift();
  };

  /** Firefox does not always report the end of a request whose connection dropped. */
  private endUnanswered({ method, url }: FailureNote, page: Page | null): void {
    for (const [entry, frame] of this.open) {
      const isAlike = entry.method === method && entry.url.href === url && frame?.page() === page;
      if (!isAlike || entry.status !== undefined) continue;
      this.open.delete(entry);
      this.log.end(entry, { failure: 'no answer' });
      return;
    }
  }

  private takeNote(method: string, url: string): WriteNote | undefined {
    const index = this.unmatched.findIndex((note) => note.method === method && note.url === url);
    return index < 0 ? undefined : this.unmatched.splice(index, 1)[0];
  }

  private entryOf(request: Request | null): LoggedRequest | undefined {
    return request ? this.entries.get(request) : undefined;
  }

  /** This also fires when only the address changes, and then no document has come. */
  private onNavigated(frame: Frame): void {
    const arrived = this.incoming.get(frame);
    const hasCome = arrived && !arrived.wasGivenUp && (arrived.status !== undefined || arrived.failure);
    if (!hasCome && isWebOrFile(frame.url())) return;
    this.incoming.delete(frame);
    this.abandon((each) => each === frame, arrived);
    if (!frame.parentFrame()) this.documents.set(frame.page(), this.log.next());
  }

  /** The browser does not always tell of the requests that end with their document. */
  private abandon(isGone: (frame: Frame) => boolean, except?: LoggedRequest): void {
    for (const [entry, frame] of this.open) {
      if (!frame || entry === except || !isGone(frame)) continue;
      this.open.delete(entry);
      this.log.end(entry, { wasGivenUp: true });
    }
  }
}

/** A service worker's request has no frame, nor has the first of a new tab. */
export function frameOf(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}

function sentBy(request: Request): string | undefined {
  const body = request.postDataBuffer();
  const { 'content-type': type, 'content-length': length } = request.headers();
  if (!body && Number(length) > 0) return undefined;
  if (!body) return type && request.method() !== 'GET' && !type.includes('json') ? undefined : '';
  // Each try draws a new boundary.
  const [, boundary] = /boundary=(.+)/.exec(type ?? '') ?? [];
  const text = body.toString('utf8', 0, MOST_SENT) + (body.length > MOST_SENT ? body.length : '');
  return boundary ? text.replaceAll(boundary, '') : text;
}

export function sendsWrite(request: Request): boolean {
  return isWrite({
    method: request.method(),
    sent: sentBy(request),
    sentType: request.headers()['content-type'],
  });
}
