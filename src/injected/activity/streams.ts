// Records what each request, event stream and socket delivers, and how it ends.

import { SOCKET_TICK_MS, STREAM_HANG_UP_MS } from '../../core/waits/page-script.js';
import { documentId } from '../refs.js';
import { nextFrame } from './frames.js';
import { busyWorkers, currentJob, intercept, native, pending } from './jobs.js';
import { noteTick } from './timers.js';

interface Piece {
  at: number;
  /** Its place among all of the document's pieces. */
  serial: number;
  text: string;
}

export interface Feed {
  id: string;
  kind: 'request' | 'events' | 'socket';
  method: string;
  url: string;
  /** The start of the request's body, when that is text. */
  sent: string;
  since: number;
  /** A loop that runs by itself started it. */
  isFromLoop: boolean;
  /** The server said that it would send bit by bit. */
  isStream: boolean;
  /** An `EventSource` is `dropped` when its connection has gone: the page is not told whether cleanly. */
  /** The serial of the last piece that is no longer kept whole. */
  droppedUpTo: number;
  state: 'open' | 'dropped' | 'ended' | 'broken';
  endedAt?: number;
  /** Finishes the sentence "The request …". */
  fault?: string;
  /** The latest of them. */
  pieces: Piece[];
}

const MOST_FEEDS = 200;
const MOST_CHARACTERS = 200_000;

const feeds = new Map<Feed, { size: number }>();
let serial = 0;

export function absoluteUrl(url: string): string {
  return URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url;
}

export function openFeed(kind: Feed['kind'], method: string, address: string, body?: unknown): Feed {
  const feed: Feed = {
    id: `${documentId}:${++serial}`,
    kind,
    method: method.toUpperCase(),
    url: absoluteUrl(address),
    sent: typeof body === 'string' || body instanceof URLSearchParams ? String(body).slice(0, 5000) : '',
    since: native.now(),
    isFromLoop: currentJob()?.background === true,
    isStream: kind === 'events',
    state: 'open',
    pieces: [],
    droppedUpTo: 0,
  };
  if (feeds.size >= MOST_FEEDS) {
    const over = [...feeds.keys()].filter(({ endedAt }) => endedAt !== undefined);
    // A fast poll must not push out the request that delivered the result.
    const oldest = over.find(({ isFromLoop, isStream }) => isFromLoop && !isStream) ?? over[0];
    if (oldest) feeds.delete(oldest);
  }
  feeds.set(feed, { size: 0 });
  return feed;
}

export function noteHeaders(feed: Feed, status: number, type: string | null): void {
  feed.isStream = /stream|ndjson|jsonl|json-seq|connect\+|grpc/i.test(type ?? '');
  if (status >= 400) feed.fault = `was answered with HTTP ${status}`;
}

export function deliver(feed: Feed, text: string): void {
  const kept = feeds.get(feed);
  if (!kept) return;
  const piece = { at: native.now(), serial: ++serial, text: text.slice(-MOST_CHARACTERS) };
  feed.pieces.push(piece);
  kept.size += piece.text.length + 1;
  while (kept.size > MOST_CHARACTERS && feed.pieces.length > 1) {
    feed.droppedUpTo = feed.pieces[0]?.serial ?? 0;
    kept.size -= (feed.pieces.shift()?.text.length ?? 0) + 1;
  }
  if (text.length > MOST_CHARACTERS) feed.droppedUpTo = piece.serial;
}

export function closeFeed(feed: Feed, fault?: string): void {
  if (feed.endedAt !== undefined) return;
  feed.fault ??= fault;
  feed.state = feed.fault ? 'broken' : 'ended';
  feed.endedAt = native.now();
}

/** Closing right after a message is a normal end. Closing on a timer or a click is not. */
export function closeByPage(feed: Feed): void {
  const isPrompt = native.now() - (feed.pieces.at(-1)?.at ?? 0) < STREAM_HANG_UP_MS;
  const gaveUp = !isPrompt || (currentJob()?.delay ?? 0) > 0 || window.event instanceof UIEvent;
  closeFeed(feed, gaveUp ? 'was given up by the page before its end' : undefined);
}

/** The feeds that were alive at `since` or later, less the pieces that `known` says Node has. */
export async function traffic(since: number, known: Record<string, number>) {
  // On a busy machine, timers that are overdue must run before the page is taken to be still.
  await nextFrame();
  const alive = [...feeds.keys()].filter(({ endedAt = since }) => endedAt >= since);
  return {
    feeds: alive.map((feed) => ({
      ...feed,
      pieces: feed.pieces.filter((piece) => piece.serial > (known[feed.id] ?? 0)),
    })),
    timers: [...pending].flatMap(({ delay, origin, background }) =>
      delay === undefined ? [] : { delay, origin, isLoop: background },
    ),
  };
}

/** Named events reach only those who listen for them, and a page may not care for the one that ends its stream. */
const EVENTS = ['message', 'error', 'done', 'end', 'close', 'complete', 'finish'];

function onMessage(feed: Feed, { type, data }: MessageEvent): void {
  noteTick(SOCKET_TICK_MS);
  const lines = typeof data === 'string' ? data.replaceAll('\n', '\ndata: ') : '';
  deliver(feed, `event: ${type}\ndata: ${lines}\n\n`);
}

function followEvents(source: EventSource): void {
  const feed = openFeed('events', 'GET', source.url);
  const listen = source.addEventListener.bind(source);
  const onEvent = (event: Event) => {
    if (event instanceof MessageEvent) onMessage(feed, event);
    else if (feed.endedAt !== undefined) return;
    else if (event.type === 'open') feed.state = 'open';
    else if (source.readyState !== EventSource.CLOSED) feed.state = 'dropped';
    else closeFeed(feed, feed.pieces.length === 0 ? 'was refused' : undefined);
  };
  for (const type of ['open', ...EVENTS]) listen(type, onEvent);
  intercept(source, 'addEventListener', (proceed, args) => {
    listen(String(args[0]), onEvent);
    return proceed(args);
  });
  intercept(source, 'close', (proceed, args) => {
    if (feed.state === 'dropped') feed.endedAt ??= native.now();
    else closeByPage(feed);
    return proceed(args);
  });
}

function followSocket(socket: WebSocket): void {
  const feed = openFeed('socket', 'socket', socket.url);
  socket.addEventListener('message', (event) => onMessage(feed, event));
  socket.addEventListener('close', ({ wasClean, code }) =>
    closeFeed(feed, wasClean && [1000, 1005].includes(code) ? undefined : `broke off (code ${code})`),
  );
}

/** A worker's requests cannot be seen from here, so it is treated like a socket. */
function followWorker(worker: Worker): void {
  const feed = openFeed('socket', 'worker', '');
  intercept(worker, 'postMessage', (proceed, args) => {
    busyWorkers.set(worker, native.now());
    return proceed(args);
  });
  worker.addEventListener('message', ({ data }) => {
    busyWorkers.delete(worker);
    deliver(feed, `${typeof data === 'string' ? data : ''}\n`);
  });
}

export function watchSockets(): void {
  const followers = { EventSource: followEvents, WebSocket: followSocket, Worker: followWorker };
  for (const name of ['EventSource', 'WebSocket', 'Worker'] as const) {
    const watched = new Proxy(window[name], {
      construct(original, args, subclass) {
        const instance = Reflect.construct(original, args, subclass);
        followers[name](instance);
        return instance;
      },
    });
    Object.assign(window, { [name]: watched });
  }
}
