// A route sees only the first hop of a redirect. An ordinary Firefox holds the others too, until Playwright lets them go.
import type { Browser } from 'playwright';
import { withoutFragment } from '../../core/addresses.js';
import { Connection } from './internals.js';
import type { Command, Message } from './protocol.js';

type MayRequest = (url: string) => Promise<boolean>;

interface RequestEvent {
  redirectCount: number;
  request: { request: string; url: string; destination: string };
}

/** Such a Firefox serves one user at a time, so one navigation is followed. */
export class Redirects {
  private static readonly ofBrowser = new WeakMap<Browser, Redirects>();
  private readonly connection: Connection;
  private lastStart?: RequestEvent['request'];
  private followed?: { id: string; mayRequest: MayRequest; heldAt?: string };

  private constructor(browser: Browser) {
    this.connection = new Connection(browser);
    this.connection.divert(
      (message) => this.receive(message),
      (command) => this.send(command),
    );
  }

  static install(browser: Browser): void {
    Redirects.ofBrowser.set(browser, new Redirects(browser));
  }

  /** Undefined in any other browser, Playwright's own Firefox included. */
  static of(browser: Browser | null): Redirects | undefined {
    return browser ? Redirects.ofBrowser.get(browser) : undefined;
  }

  /** Call it while a route holds a tab's navigation to `url`. Each further hop then needs `mayRequest`. */
  follow(url: string, mayRequest: MayRequest): void {
    const start = this.lastStart;
    if (start && withoutFragment(start.url) === withoutFragment(url))
      this.followed = { id: start.request, mayRequest };
  }

  private receive(message: Message): void {
    if (message.method === 'network.beforeRequestSent') {
      const { request, redirectCount } = message.params as unknown as RequestEvent;
      if (redirectCount === 0 && request.destination === 'document') this.lastStart = request;
      else if (request.request === this.followed?.id) this.followed.heldAt = request.url;
    }
    this.connection.deliver(message);
  }

  private send(command: Command): void {
    const { followed, connection } = this;
    const request = command.method === 'network.continueRequest' && Reflect.get(command.params, 'request');
    if (!followed?.heldAt || request !== followed.id) {
      connection.transmit(command);
      return;
    }
    const refusal = { ...command, method: 'network.failRequest', params: { request } } as Command;
    followed
      .mayRequest(followed.heldAt)
      .then((isAllowed) => connection.transmit(isAllowed ? command : refusal))
      // The browser may have closed meanwhile.
      .catch(() => {});
  }
}
