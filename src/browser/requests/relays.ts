import type { LoggedRequest } from '../../core/requests/log.js';
import { SERVICE_WORKER_RELAY_MS } from '../../core/waits/settling.js';

/**
 * Pairs a page's write with the request by which a service worker sends it on. They are in different
 * processes, so either may be heard of first.
 */
export class Relays {
  private readonly fromPage = new Set<LoggedRequest>();
  private readonly fromWorker = new Set<LoggedRequest>();

  /** Whether a service worker has just responded to a write itself, and may be about to send it. */
  get isOneDue(): boolean {
    const isRecent = ({ status, endedAt = Date.now() }: LoggedRequest) =>
      status && Date.now() - endedAt < SERVICE_WORKER_RELAY_MS;
    return [...this.fromPage].some(isRecent);
  }

  add(entry: LoggedRequest, isWorkers: boolean): void {
    const [own, others] = isWorkers ? [this.fromWorker, this.fromPage] : [this.fromPage, this.fromWorker];
    const other = [...others].find(
      ({ method, url, sent, startedAt }) =>
        method === entry.method &&
        url.href === entry.url.href &&
        (isWorkers || entry.startedAt - startedAt < SERVICE_WORKER_RELAY_MS) &&
        (!entry.sentType?.includes('json') || !sent || !entry.sent || sent === entry.sent),
    );
    if (!other) return void own.add(entry);
    others.delete(other);
    const [asked, relay] = isWorkers ? [other, entry] : [entry, other];
    const { kind, document, pageUrl, cause, step, action, sent } = asked;
    Object.assign(relay, { document, pageUrl, cause, step, action, sent });
    relay.kind = kind === 'beacon' ? kind : 'fetch';
    asked.relay = relay;
    relay.relayOf = asked;
  }

  /** It has gone to the network by itself. */
  drop(entry: LoggedRequest): void {
    this.fromPage.delete(entry);
  }
}
