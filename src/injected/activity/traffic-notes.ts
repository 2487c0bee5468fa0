// Reports the traffic that Firefox keeps to itself: WebSocket messages, dropped connections, and work that is
// left to a worker.

import { NOTE_MARK } from '../../core/requests/log.js';
import { documentId } from '../refs.js';
import { hasHadInput, intercept, type Job, native } from './jobs.js';
import { absoluteUrl } from './streams.js';

export interface SocketNote {
  socket: string;
  url: string;
  /** Except for the first, these are Playwright's names. */
  event: 'created' | 'framesent' | 'framereceived' | 'socketerror' | 'close';
  text?: string;
}

export interface WorkerNote {
  worker: 'shared' | 'service';
  /** Of its script. */
  url: string;
}

/** A request has failed before any response. */
export interface FailureNote {
  hasFailed: true;
  method: string;
  url: string;
}

const IS_FIREFOX = 'mozInnerScreenX' in window;
const LONGEST_TEXT = 200;

const report = (note: SocketNote | WorkerNote | FailureNote) =>
  native.debug(NOTE_MARK + JSON.stringify(note));

function startOf(data: unknown): string {
  if (data instanceof Blob) return `${data.size} bytes`;
  if (!(data instanceof ArrayBuffer || ArrayBuffer.isView(data))) return String(data).slice(0, LONGEST_TEXT);
  const [buffer, offset] = data instanceof ArrayBuffer ? [data, 0] : [data.buffer, data.byteOffset];
  return String.fromCharCode(...new Uint8Array(buffer, offset, Math.min(data.byteLength, LONGEST_TEXT)));
}

function onConstruct<T extends object>(name: string, listener: (made: T, args: unknown[]) => void): void {
  const watched = new Proxy(Reflect.get(window, name), {
    construct(original, args, subclass) {
      const made: T = Reflect.construct(original, args, subclass);
      listener(made, args);
      return made;
    },
  });
  Reflect.set(window, name, watched);
}

function noteSockets(): void {
  const ids = new WeakMap<WebSocket, string>();
  let count = 0;
  const note = (socket: WebSocket, event: SocketNote['event'], text?: string) =>
    report({ socket: ids.get(socket) ?? '', url: socket.url, event, text });
  onConstruct('WebSocket', (socket: WebSocket) => {
    ids.set(socket, `${documentId}:${++count}`);
    note(socket, 'created');
    socket.addEventListener('message', ({ data }) => note(socket, 'framereceived', startOf(data)));
    socket.addEventListener('error', () => note(socket, 'socketerror'));
    socket.addEventListener('close', () => note(socket, 'close'));
  });
  intercept(WebSocket.prototype, 'send', (proceed, args, self) => {
    const socket = self as WebSocket;
    if (socket.readyState === WebSocket.OPEN) note(socket, 'framesent', startOf(args[0]));
    return proceed(args);
  });
}

function noteWorkers(): void {
  onConstruct('SharedWorker', (_worker, [script]) => {
    // A script that the page made has no address of its own.
    const url = absoluteUrl(String(script));
    report({ worker: 'shared', url: url.startsWith('http') ? url : location.href });
  });
  // Only a secure page has them.
  if (!('ServiceWorker' in window)) return;
  intercept(ServiceWorker.prototype, 'postMessage', (proceed, args, self) => {
    if (hasHadInput()) report({ worker: 'service', url: (self as ServiceWorker).scriptURL });
    return proceed(args);
  });
}

export function noteFailure({ request }: Job): void {
  if (IS_FIREFOX && request) report({ hasFailed: true, ...request });
}

export function noteUnreportedTraffic(): void {
  if (!IS_FIREFOX) return;
  noteSockets();
  noteWorkers();
}
