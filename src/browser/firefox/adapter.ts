// Stands between Playwright and an ordinary Firefox, so that the rest of taskrun hears what other browsers tell.

import { raced, TIMED_OUT } from '../../core/deadline.js';
import { REQUEST_BODY_MS } from '../../core/waits/browser.js';
import { replaceInsertText } from './insert-text.js';
import type { Connection } from './internals.js';
import { Navigations } from './navigations.js';
import { type Bytes, type Command, headerOf, type Message, type RequestData } from './protocol.js';
import { WindowQueue } from './window-queue.js';

const LARGEST_BODY = 20_000_000;

export class Adapter {
  private readonly navigations = new Navigations();
  /** Messages keep their order while a request's body is fetched. */
  private queue = Promise.resolve();
  private readonly bodyCommands = new Set<number>();
  /** Commands that ask for nothing but the default, which an older Firefox need not know. */
  private readonly needless = new Set<number>();
  private collector = '';

  private readonly windows: WindowQueue;

  private constructor(private readonly connection: Connection) {
    this.windows = new WindowQueue(connection.transmit);
  }

  static async install(connection: Connection): Promise<void> {
    const adapter = new Adapter(connection);
    const wanted = { dataTypes: ['request'], maxEncodedDataSize: LARGEST_BODY };
    const { collector } = await connection.send<{ collector: string }>('network.addDataCollector', wanted);
    adapter.collector = collector;
    await connection.send('script.addPreloadScript', { functionDeclaration: String(replaceInsertText) });
    connection.divert(
      (message) => adapter.receive(message),
      (command) => adapter.windows.send(adapter.amend(command)),
    );
  }

  private amend(command: Command): Command {
    const { id, method, params } = command;
    if (method === 'network.getData') this.bodyCommands.add(id);
    const isDefault = (value?: string | null) => !value || value === 'light';
    if (
      method === 'emulation.setMediaFeaturesOverride' &&
      Object.values(params.features ?? {}).every(isDefault)
    )
      this.needless.add(id);
    // Playwright names the proxy for one scheme, and the other would go around it.
    const proxy = params.proxy?.httpProxy ?? params.proxy?.sslProxy;
    if (proxy) Object.assign(params.proxy ?? {}, { httpProxy: proxy, sslProxy: proxy });
    // The proxy's password would also go to the hosts that bypass it. Firefox asks for it when it is needed.
    if (method === 'network.setExtraHeaders')
      params.headers = params.headers?.filter(({ name }) => name.toLowerCase() !== 'proxy-authorization');
    return command;
  }

  private receive(message: Message): void {
    const { connection } = this;
    const { id = -1, method, params } = message;
    this.windows.onReply(id);
    // The queue may be waiting for this very reply.
    if (this.bodyCommands.delete(id)) {
      connection.deliver(message);
      return;
    }
    const request = method === 'network.beforeRequestSent' ? params?.request : undefined;
    const body = request?.bodySize ? this.bodyOf(request) : undefined;
    const deliver = async () => {
      for (const each of message.type === 'event'
        ? this.navigations.translate(message)
        : [this.reply(message)])
        if (request && each === message)
          await connection.deliverRequest(each, { body: await body, type: typeOf(request) });
        else connection.deliver(each);
      // Playwright counts on having dealt with one message before the next comes.
      await new Promise(setImmediate);
    };
    this.queue = this.queue.then(deliver);
  }

  private reply(reply: Message): Message {
    const { id = -1, error, message } = reply;
    if (this.needless.delete(id) && error === 'unknown command') return { type: 'success', id, result: {} };
    // Only an error's first line is shown, and Playwright puts the cause on the second.
    return error?.startsWith('unknown')
      ? { ...reply, error: message?.replace(/^Error: /, '') || error }
      : reply;
  }

  /** Undefined unless it is whole, since a route may send it on. */
  private async bodyOf(request: RequestData): Promise<Buffer | undefined> {
    const asked = { request: request.request, dataType: 'request', collector: this.collector };
    const asking = this.connection.send<{ bytes: Bytes }>('network.getData', asked);
    const reply = await raced(asking, REQUEST_BODY_MS).catch(() => undefined);
    if (!reply || reply === TIMED_OUT) return undefined;
    const body = Buffer.from(reply.bytes.value, reply.bytes.type === 'base64' ? 'base64' : 'utf8');
    return body.length === Number(headerOf(request, 'content-length') ?? body.length) ? body : undefined;
  }
}

/** Playwright takes every request with no destination and no initiator for a document. */
function typeOf(request: RequestData): string | undefined {
  if (request.destination !== '' || request.initiatorType !== null) return undefined;
  if (headerOf(request, 'sec-websocket-version')) return 'websocket';
  if (headerOf(request, 'accept') === 'text/event-stream') return 'eventsource';
  // What is left is a beacon or a report: `fetch` and XHR name their initiator, in a worker too.
  return request.method === 'POST' ? 'ping' : 'other';
}
