import { type EventParams, headerOf, type Message } from './protocol.js';

const DROPPED = /^browsingContext\.(downloadWillBegin|navigationAborted|navigationFailed)$/;

/**
 * A download, or a response with no content, leaves the old document in place. Other browsers report its request
 * as cancelled. Firefox reports it as complete, so a tab would wait for a document that never comes.
 */
export class Navigations {
  /** By frame: the request whose document has not come yet, and its end if that has been held back. */
  private readonly open = new Map<string, { params: EventParams; end?: Message }>();

  /** The events to deliver in place of this one. */
  translate(event: Message): Message[] {
    const { method = '', params = {} } = event;
    const frame = params.context ?? '';
    const open = this.open.get(frame);
    if (method === 'network.beforeRequestSent' && params.navigation) {
      this.open.set(frame, { params });
      return open?.end ? [cancelled(open.params), event] : [event];
    }
    if (method === 'browsingContext.contextDestroyed') this.open.delete(frame);
    if (!open || params.navigation !== open.params.navigation) return [event];

    const { response } = params;
    if (method === 'network.responseCompleted' && response && !isRedirect(response)) {
      open.end = event;
      if (response.status !== 204 && response.status !== 205) return [];
      this.open.delete(frame);
      return [cancelled(params)];
    }
    if (DROPPED.test(method) && (open.end || method.endsWith('WillBegin'))) {
      this.open.delete(frame);
      return [cancelled(open.params), event];
    }
    if (method !== 'browsingContext.navigationCommitted' && method !== 'network.fetchError') return [event];
    this.open.delete(frame);
    // Firefox does not always report the end of a request whose connection dropped.
    if (!open.end && params.url?.startsWith('about:neterror'))
      return [failed(open.params, 'no answer'), event];
    return open.end ? [open.end, event] : [event];
  }
}

function isRedirect(response: NonNullable<EventParams['response']>): boolean {
  return response.status >= 300 && response.status < 400 && headerOf(response, 'location') !== undefined;
}

function failed(params: EventParams, errorText: string): Message {
  return { type: 'event', method: 'network.fetchError', params: { ...params, errorText } };
}

const cancelled = (params: EventParams) => failed(params, 'NS_BINDING_ABORTED');
