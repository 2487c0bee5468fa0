import { hasHadInput, intercept, type Job, pending, resume, startJob } from './jobs.js';
import { noteTick } from './timers.js';

const SOCKET_TICK_MS = 250;

const polled = new Set<string>();
const jobsOfResponses = new WeakMap<object, Job>();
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
async function followBody(response: Response, job: Job): Promise<void> {
  const isSocket = !hasHadInput() && response.headers.get('content-type')?.includes('text/event-stream');
  if (isSocket) job.background = true;
  const reader = response.clone().body?.getReader();
  while (reader && !(await reader.read()).done) if (isSocket) noteTick(SOCKET_TICK_MS);
}

function continuing<T>(job: Job, promise: Promise<T>): Promise<T> {
  return promise.finally(() => resume(job)());
}

function watchFetch(): void {
  intercept(window, 'fetch', (proceed, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const request = input instanceof Request ? input : undefined;
    const job = startRequest(init?.method ?? request?.method ?? 'GET', request?.url ?? String(input));
    const response = proceed(args) as Promise<Response>;
    const finish = () => pending.delete(job);
    response
      .then((arrived) => {
        jobsOfResponses.set(arrived, job);
        return followBody(arrived, job);
      })
      .then(finish, finish);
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

function watchXhr(): void {
  intercept(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    openedRequests.set(request as XMLHttpRequest, [String(args[0]), String(args[1])]);
    return proceed(args);
  });
  intercept(XMLHttpRequest.prototype, 'send', (proceed, args, self) => {
    const request = self as XMLHttpRequest;
    const job = startRequest(...(openedRequests.get(request) ?? ['GET', '']));
    const listening = new AbortController();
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

function watchSockets(): void {
  for (const name of ['WebSocket', 'EventSource'] as const) {
    const watched = new Proxy(window[name], {
      construct(original, args, subclass) {
        const socket: EventTarget = Reflect.construct(original, args, subclass);
        socket.addEventListener('message', () => noteTick(SOCKET_TICK_MS));
        return socket;
      },
    });
    Object.assign(window, { [name]: watched });
  }
}

export function watchRequests(): void {
  watchFetch();
  watchXhr();
  watchSockets();
}
