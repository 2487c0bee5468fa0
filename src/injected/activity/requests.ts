import { withoutFragment } from '../../core/addresses.js';
import { isUnstreamed } from '../../core/requests/error-in-body.js';
import { HOLD_RESPONSE_MS, SOCKET_TICK_MS } from '../../core/waits/page-script.js';
import {
  currentJob,
  hasHadInput,
  intercept,
  type Job,
  native,
  noteResponse,
  pending,
  resume,
  startJob,
} from './jobs.js';
import { absoluteUrl, closeByPage, closeFeed, deliver, type Feed, noteHeaders, openFeed } from './streams.js';
import { noteTick } from './timers.js';
import { noteFailure, noteUnreportedTraffic } from './traffic-notes.js';
import { noteSending } from './write-notes.js';

type OnResponse = ReturnType<typeof noteSending>;

const LONGEST_BODY = 1_000_000;

const polled = new Set<string>();
const jobsOfResponses = new WeakMap<object, Job>();
const onCancel = new WeakMap<object, () => void>();
const openedRequests = new WeakMap<object, [method: string, url: string]>();

function startRequest(method: string, url: string): Job {
  const [path] = url.split('?');
  const job = startJob(`${method.toUpperCase()} ${path}`, `${method} ${url.replace(/[\d.]{6,}/g, '')}`);
  job.request = { method: method.toUpperCase(), url: withoutFragment(absoluteUrl(url)) };
  const hops = currentJob()?.afterEarlyTimer;
  if (hops !== undefined) job.afterEarlyTimer = hops + 1;
  // A loop may also be how the page notices input, so a request is a poll only once it has come again.
  const kind = `${method} ${url.replace(/=[\w.-]{6,}|\d+/g, '')}`;
  if (job.background && !polled.has(kind)) {
    polled.add(kind);
    job.background = job.ancestry.slice(0, -1).includes(job.ancestry.at(-1) ?? '');
  }
  return job;
}

/** The request lasts until its body has come, which a copy of the body shows whatever the page does. */
async function followBody(response: Response, job: Job, feed: Feed, onResponse?: OnResponse): Promise<void> {
  const type = response.headers.get('content-type');
  noteHeaders(feed, response.status, type);
  const isSocket = !hasHadInput() && type?.includes('text/event-stream');
  if (isSocket) job.background = true;
  const reader = response.clone().body?.getReader();
  if (!reader || !response.body) return;
  onCancel.set(response.body, () => {
    closeByPage(feed);
    // The copy must not keep open what the page has closed.
    reader.cancel().catch(() => {});
  });
  const decoder = /^(image|audio|video|font)|wasm|pdf|zip/.test(type ?? '') ? undefined : new TextDecoder();
  let body = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const text = decoder?.decode(chunk.value, { stream: true }) ?? '';
    deliver(feed, text);
    if (onResponse && !feed.isStream && body.length < LONGEST_BODY) body += text;
    if (isSocket) noteTick(SOCKET_TICK_MS);
  }
  onResponse?.(body);
}

/** A body may be cancelled through its reader, or through a stream that it was piped into. */
function watchCancelling(): void {
  for (const name of ['getReader', 'pipeThrough'] as const) {
    intercept(ReadableStream.prototype, name, (proceed, args, stream) => {
      const [derived, cancel] = [proceed(args) as object, onCancel.get(stream as object)];
      if (cancel) onCancel.set(derived, cancel);
      return derived;
    });
  }
  for (const { prototype } of [ReadableStream, ReadableStreamDefaultReader]) {
    intercept(prototype, 'cancel', (proceed, args, self) => {
      onCancel.get(self as object)?.();
      return proceed(args);
    });
  }
}

function continuing<T>(job: Job, promise: Promise<T>): Promise<T> {
  return promise.finally(() => {
    noteResponse(job);
    resume(job)();
  });
}

function watchFetch(): void {
  intercept(window, 'fetch', (proceed, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const request = input instanceof Request ? input : undefined;
    const [method, url] = [init?.method ?? request?.method ?? 'GET', request?.url ?? String(input)];
    const [job, feed] = [startRequest(method, url), openFeed('request', method, url, init?.body)];
    const signal = init?.signal ?? request?.signal;
    const onAbort = () =>
      signal?.reason?.name === 'TimeoutError' ? closeFeed(feed, 'timed out') : closeByPage(feed);
    signal?.addEventListener?.('abort', onAbort);
    const onResponse = noteSending(job, init?.body);
    const response = proceed(args) as Promise<Response>;
    response.catch(() => signal?.aborted || noteFailure(job));
    const finish = (fault?: string) => {
      pending.delete(job);
      closeFeed(feed, fault);
      signal?.removeEventListener?.('abort', onAbort);
    };
    const followed = response
      .then((arrived) => {
        jobsOfResponses.set(arrived, job);
        return followBody(arrived, job, feed, onResponse);
      })
      .then(
        () => finish(),
        () => finish('broke off'),
      );
    // A page may navigate as soon as it has the headers, and the browser then drops the body.
    const held = async (arrived: Response) => {
      const { headers } = arrived;
      if (isUnstreamed(headers.get('content-type') ?? '', headers.has('content-length')))
        await Promise.race([
          followed,
          new Promise((resolve) => native.setTimeout(resolve, HOLD_RESPONSE_MS)),
        ]);
      return arrived;
    };
    return continuing(job, onResponse ? response.then(held) : response);
  });
  for (const name of ['json', 'text'] as const) {
    intercept(Response.prototype, name, (proceed, args, response) => {
      const job = jobsOfResponses.get(response as Response);
      const body = proceed(args) as Promise<unknown>;
      return job ? continuing(job, body) : body;
    });
  }
}

function textOf({ responseType, response }: XMLHttpRequest): string {
  const whole = responseType === 'json' ? JSON.stringify(response) : response;
  return typeof whole === 'string' && whole !== 'null' ? whole : '';
}

function recordXhr(request: XMLHttpRequest, feed: Feed, signal: AbortSignal): void {
  let length = 0;
  const onData = () => {
    noteHeaders(feed, request.status, request.getResponseHeader('content-type'));
    const text = textOf(request);
    if (text.length > length) deliver(feed, text.slice(length));
    length = Math.max(length, text.length);
  };
  const listeners = {
    readystatechange: () => request.status > 0 && onData(),
    progress: onData,
    load: () => closeFeed(feed),
    error: () => closeFeed(feed, 'broke off'),
    timeout: () => closeFeed(feed, 'timed out'),
    abort: () => closeByPage(feed),
  };
  for (const [type, listener] of Object.entries(listeners))
    request.addEventListener(type, listener, { capture: true, signal });
  signal.addEventListener('abort', () => closeByPage(feed));
}

function watchXhr(): void {
  intercept(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    openedRequests.set(request as XMLHttpRequest, [String(args[0]), String(args[1])]);
    return proceed(args);
  });
  intercept(XMLHttpRequest.prototype, 'send', (proceed, args, self) => {
    const request = self as XMLHttpRequest;
    const [method, url] = openedRequests.get(request) ?? ['GET', ''];
    const job = startRequest(method, url);
    const onResponse = noteSending(job, args[0]);
    const listening = new AbortController();
    recordXhr(request, openFeed('request', method, url, args[0]), listening.signal);
    let done = () => {};
    const finish = () => {
      pending.delete(job);
      listening.abort();
      done();
    };
    const onStateChange = () => {
      if (request.readyState === XMLHttpRequest.DONE) {
        onResponse?.(textOf(request));
        noteResponse(job);
        done = resume(job);
      }
      // Opened again: this request was dropped, and no event says so.
      else if (request.readyState === XMLHttpRequest.OPENED) finish();
    };
    request.addEventListener('readystatechange', onStateChange, { capture: true, signal: listening.signal });
    request.addEventListener('error', () => noteFailure(job), { capture: true, signal: listening.signal });
    request.addEventListener('loadend', finish, { signal: listening.signal });
    try {
      return proceed(args);
    } catch (error) {
      finish();
      throw error;
    }
  });
}

export function watchRequests(): void {
  watchFetch();
  watchCancelling();
  watchXhr();
  noteUnreportedTraffic();
}
