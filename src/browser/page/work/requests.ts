import { closeFeed, deliver, type Feed, hangUp, noteHead, openFeed } from './feeds.js';
import { hasHadInput, intercept, type Job, pending, resume, startJob } from './jobs.js';
import { SOCKET_TICK_MS, watchSockets } from './sockets.js';
import { noteTick } from './timers.js';

const polled = new Set<string>();
const jobsOfResponses = new WeakMap<object, Job>();
const onCancel = new WeakMap<object, () => void>();
const openedRequests = new WeakMap<object, [method: string, url: string]>();

function startRequest(method: string, url: string): Job {
  const [path] = url.split('?');
  const job = startJob(`${method.toUpperCase()} ${path}`, `${method} ${url.replace(/[\d.]{6,}/g, '')}`);
  // A loop may also be how the page notices input, so a request is a poll only once it has come again.
  const kind = `${method} ${url.replace(/=[\w.-]{6,}|\d+/g, '')}`;
  if (job.background && !polled.has(kind)) {
    polled.add(kind);
    job.background = job.ancestry.slice(0, -1).includes(job.ancestry.at(-1) ?? '');
  }
  return job;
}

/** The request lasts until its body has come, which a copy of the body shows whatever the page does. */
async function followBody(response: Response, job: Job, feed: Feed): Promise<void> {
  const type = response.headers.get('content-type');
  noteHead(feed, response.status, type);
  const isSocket = !hasHadInput() && type?.includes('text/event-stream');
  if (isSocket) job.background = true;
  const reader = response.clone().body?.getReader();
  if (!reader || !response.body) return;
  onCancel.set(response.body, () => {
    hangUp(feed);
    // The copy must not keep open what the page has closed.
    reader.cancel().catch(() => {});
  });
  const decoder = /^(image|audio|video|font)|wasm|pdf|zip/.test(type ?? '') ? undefined : new TextDecoder();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    deliver(feed, decoder?.decode(chunk.value, { stream: true }) ?? '');
    if (isSocket) noteTick(SOCKET_TICK_MS);
  }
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
  return promise.finally(() => resume(job)());
}

function watchFetch(): void {
  intercept(window, 'fetch', (proceed, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const request = input instanceof Request ? input : undefined;
    const [method, url] = [init?.method ?? request?.method ?? 'GET', request?.url ?? String(input)];
    const [job, feed] = [startRequest(method, url), openFeed('request', method, url, init?.body)];
    const signal = init?.signal ?? request?.signal;
    const onAbort = () =>
      signal?.reason?.name === 'TimeoutError' ? closeFeed(feed, 'timed out') : hangUp(feed);
    signal?.addEventListener?.('abort', onAbort);
    const response = proceed(args) as Promise<Response>;
    const finish = (fault?: string) => {
      pending.delete(job);
      closeFeed(feed, fault);
      signal?.removeEventListener?.('abort', onAbort);
    };
    response
      .then((arrived) => {
        jobsOfResponses.set(arrived, job);
        return followBody(arrived, job, feed);
      })
      .then(
        () => finish(),
        () => finish('broke off'),
      );
    return continuing(job, response);
  });
  for (const name of ['json', 'text'] as const) {
    intercept(Response.prototype, name, (proceed, args, response) => {
      const job = jobsOfResponses.get(response as Response);
      const body = proceed(args) as Promise<unknown>;
      return job ? continuing(job, body) : body;
    });
  }
}

function recordXhr(request: XMLHttpRequest, feed: Feed, signal: AbortSignal): void {
  let length = 0;
  const onData = () => {
    noteHead(feed, request.status, request.getResponseHeader('content-type'));
    const whole = request.responseType === 'json' ? JSON.stringify(request.response) : request.response;
    const text = typeof whole === 'string' && whole !== 'null' ? whole : '';
    if (text.length > length) deliver(feed, text.slice(length));
    length = Math.max(length, text.length);
  };
  const listeners = {
    readystatechange: () => request.status > 0 && onData(),
    progress: onData,
    load: () => closeFeed(feed),
    error: () => closeFeed(feed, 'broke off'),
    timeout: () => closeFeed(feed, 'timed out'),
    abort: () => hangUp(feed),
  };
  for (const [type, listener] of Object.entries(listeners))
    request.addEventListener(type, listener, { capture: true, signal });
  signal.addEventListener('abort', () => hangUp(feed));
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
    const listening = new AbortController();
    recordXhr(request, openFeed('request', method, url, args[0]), listening.signal);
    let done = () => {};
    const finish = () => {
      pending.delete(job);
      listening.abort();
      done();
    };
    const onStateChange = () => {
      if (request.readyState === XMLHttpRequest.DONE) done = resume(job);
      // Opened again: this request was dropped, and no event says so.
      else if (request.readyState === XMLHttpRequest.OPENED) finish();
    };
    request.addEventListener('readystatechange', onStateChange, { capture: true, signal: listening.signal });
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
  watchSockets();
}
