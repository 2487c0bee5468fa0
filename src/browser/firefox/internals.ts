// The private parts of Playwright that an ordinary Firefox needs. `insert-text.ts` has one more.

import type { EventEmitter } from 'node:events';
import type { Browser } from 'playwright';
import { EnvironmentError } from '../../core/errors.js';
import type { Command, Message } from './protocol.js';

interface Internals {
  _connection: {
    _transport: { onmessage?: (message: Message) => void; send(command: Command): void };
    browserSession: { send(method: string, params: object): Promise<unknown> };
  };
  _contexts: Map<string, EventEmitter>;
}

/** What Playwright leaves out of a request, or gets wrong. */
export interface RequestDetails {
  body?: Buffer;
  type?: string;
}

/** The WebDriver BiDi connection between Playwright and Firefox. */
export class Connection {
  private readonly internals: Internals;
  private readonly toPlaywright: (message: Message) => void;

  /** Sends a command of Playwright's on to Firefox. */
  readonly transmit: (command: Command) => void;

  constructor(browser: Browser) {
    this.internals = Reflect.get(browser, '_connection')?.toImpl?.(browser);
    const onmessage = this.internals?._connection?._transport?.onmessage;
    if (!onmessage || !this.internals._contexts)
      throw new EnvironmentError(
        'This version of Playwright cannot drive an ordinary Firefox. Run `taskrun install firefox`.',
      );
    this.toPlaywright = onmessage;
    const transport = this.internals._connection._transport;
    this.transmit = transport.send.bind(transport);
  }

  /** From now on only what is passed to `deliver` and `transmit` gets through. */
  divert(onMessage: (message: Message) => void, onCommand: (command: Command) => void): void {
    Object.assign(this.internals._connection._transport, { onmessage: onMessage, send: onCommand });
  }

  send<T>(method: string, params: object): Promise<T> {
    return this.internals._connection.browserSession.send(method, params) as Promise<T>;
  }

  deliver(message: Message): void {
    this.toPlaywright(message);
  }

  /** Playwright makes its request from this event in the next microtask. */
  async deliverRequest(event: Message, { body, type }: RequestDetails): Promise<void> {
    const contexts = [...this.internals._contexts.values()];
    const fillIn = (request: object) =>
      Object.assign(request, body && { _postData: body }, type && { _resourceType: type });
    for (const context of contexts) context.prependListener('request', fillIn);
    this.deliver(event);
    await Promise.resolve();
    for (const context of contexts) context.off('request', fillIn);
  }
}
