import { SOCKET_TICK_MS } from '../../core/waits/page-script.js';
import { intercept, native } from './jobs.js';
import { closeFeed, deliver, type Feed, hangUp, openFeed } from './streams.js';
import { noteTick } from './timers.js';

/** Named events reach only those who listen for them, and a page may not care for the one that ends its stream. */
const EVENTS = ['message', 'error', 'done', 'end', 'close', 'complete', 'finish'];

/** When each worker that has not answered was last handed something. */
export const askedWorkers = new Map<Worker, number>();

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
    else hangUp(feed);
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

/** What a worker fetches cannot be seen from here, so it is as good as a socket. */
function followWorker(worker: Worker): void {
  const feed = openFeed('socket', 'worker', '');
  intercept(worker, 'postMessage', (proceed, args) => {
    askedWorkers.set(worker, native.now());
    return proceed(args);
  });
  worker.addEventListener('message', () => askedWorkers.delete(worker));
  worker.addEventListener('message', ({ data }) =>
    deliver(feed, `${typeof data === 'string' ? data : ''}\n`),
  );
}

export function watchSockets(): void {
  const followers = { EventSource: followEvents, WebSocket: followSocket, Worker: followWorker };
  for (const name of ['EventSource', 'WebSocket', 'Worker'] as const) {
    const watched = new Proxy(window[name], {
      construct(original, args, subclass) {
        const made = Reflect.construct(original, args, subclass);
        followers[name](made);
        return made;
      },
    });
    Object.assign(window, { [name]: watched });
  }
}
