// Enters in the request log what the browser does not report, from the page's own notes.

import { EventEmitter } from 'node:events';
import type { WebSocket } from 'playwright';
import type { LoggedRequest } from '../../core/requests/log.js';
import type { SocketNote, WorkerNote } from '../../injected/activity/traffic-notes.js';
import type { NetworkSupport } from './network-support.js';
import { type RequestLog, recordSocket } from './request-log.js';

type Place = Pick<LoggedRequest, 'document' | 'pageUrl'>;

export const unseenWorker = (kind: WorkerNote['worker']) =>
  `left to a ${kind} worker, whose requests only Chromium shows`;

export class NotedTraffic {
  private readonly sockets = new Map<string, EventEmitter>();

  constructor(
    private readonly log: RequestLog,
    private readonly support: NetworkSupport,
  ) {}

  add(note: SocketNote | WorkerNote, place: Place): void {
    // Any script on the page can write a note.
    if (!URL.canParse(note.url)) return;
    if ('socket' in note) this.addToSocket(note, place);
    else this.addWorker(note, place);
  }

  private addToSocket({ socket: id, url, event, text }: SocketNote, place: Place): void {
    if (this.support.showsSockets) return;
    if (event === 'created') {
      const socket = Object.assign(new EventEmitter(), { url: () => url });
      this.sockets.set(id, socket);
      recordSocket(socket as unknown as WebSocket, this.log, place);
    }
    const socket = this.sockets.get(id);
    if (event === 'framesent' || event === 'framereceived') socket?.emit(event, { payload: String(text) });
    if (event === 'socketerror' || event === 'close') socket?.emit(event);
    if (event === 'close') this.sockets.delete(id);
  }

  /** The worker may write anything, so it counts as a write to its script that got no response. */
  private addWorker({ worker, url }: WorkerNote, place: Place): void {
    if (this.support.showsWorkers) return;
    const entry = this.log.begin({ method: 'POST', url: new URL(url), kind: 'fetch', ...place });
    this.log.end(entry, { failure: unseenWorker(worker) });
  }
}
