import type { ElementHandle, Frame, Page, Request, Response } from 'playwright';
import { type Deadline, raced, Wakeup } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import { ERROR_PAGE_BODY_MS } from '../../core/waits/sites.js';
import type { PageApi } from '../../injected/api.js';
import { isCancelledOrInterrupted, unlessGone } from './errors.js';
import { type CallResult, callFrame, unlessFrozen } from './injected-script.js';
import { ASKS_FOR_PASSWORD, adviceFor, withAdvice } from './site-advice.js';

/** A page's frames, and the ways to call the injected script in them. */
export class Frames {
  readonly navigation: Navigation;
  private readonly owners = new WeakMap<Frame, ElementHandle>();

  constructor(readonly page: Page) {
    this.navigation = new Navigation(page);
  }

  /** Asks the main frame. */
  async call<K extends keyof PageApi>(
    deadline: Deadline,
    name: K,
    ...args: Parameters<PageApi[K]>
  ): Promise<CallResult<K>> {
    await this.waitForNavigation(deadline);
    try {
      return await callFrame(this.page.mainFrame(), deadline, name, ...args);
    } catch (error) {
      // The browser holds calls back while it waits for the next document: that is no frozen page.
      if (error instanceof TaskError && error.code === 'PAGE_FROZEN') await this.waitForNavigation(deadline);
      throw error;
    }
  }

  /** Waits until no new document is on its way. */
  async waitForNavigation(deadline: Deadline): Promise<void> {
    while (this.navigation.pending) {
      const [method, url] = [this.navigation.pending.method(), this.navigation.pending.url()];
      if (!(await deadline.poll(this.navigation.changed.next)))
        throw noResponse(method === 'GET' ? url : `${method} ${url}`, deadline);
    }
  }

  /** The `iframe` element that holds a child frame. */
  async ownerOf(frame: Frame, deadline: Deadline): Promise<ElementHandle> {
    const owner = this.owners.get(frame) ?? (await unlessFrozen(frame.frameElement(), deadline));
    this.owners.set(frame, owner);
    return owner;
  }

  /** The main frame, then every frame that can be seen, each after its parent. */
  async frames(deadline: Deadline, parent = this.page.mainFrame()): Promise<Frame[]> {
    if (!parent.parentFrame()) await this.waitForNavigation(deadline);
    if (parent.childFrames().some((child) => child.url() === ''))
      await unlessGone(callFrame(parent, deadline, 'loadLazyFrames'));
    const branches = parent.childFrames().map(async (child) => {
      // A frame that has not begun to load has no document to answer.
      if (child.url() === '' || child.isDetached()) return [];
      const owner = await unlessGone(this.ownerOf(child, deadline));
      const isShown = owner && (await unlessGone(callFrame(parent, deadline, 'isShown', asElement(owner))));
      return isShown ? this.frames(deadline, child) : [];
    });
    return [parent, ...(await Promise.all(branches)).flat()];
  }

  /** Asks every frame that can be seen. One that goes away meanwhile is left out, unless it is the main one. */
  async callAll<K extends keyof PageApi>(
    deadline: Deadline,
    name: K,
    ...args: Parameters<PageApi[K]>
  ): Promise<CallResult<K>[]> {
    const [, ...children] = await this.frames(deadline);
    const [main, ...inner] = await Promise.all([
      this.call(deadline, name, ...args),
      ...children.map((frame) => unlessGone(callFrame(frame, deadline, name, ...args))),
    ]);
    return [main, ...inner.filter((answer) => answer !== undefined)] as CallResult<K>[];
  }

  /** Each frame's text may end once it has `enough` characters. */
  async text(deadline: Deadline, enough?: number): Promise<string> {
    return (await this.callAll(deadline, 'text', { enough })).filter(Boolean).join('\n');
  }
}

/** Playwright turns a handle into its element on the way into the page. */
export function asElement(handle: ElementHandle): Element {
  return handle as unknown as Element;
}

export function noResponse(url: string, deadline: Deadline): TaskError {
  return new TaskError('UNREACHABLE', `${clip(url)} did not answer within ${deadline}.`);
}

/** Statuses with which a site rejects a form. A spec may be testing such a page. */
const REFUSALS = [400, 401, 403, 409, 422];

/** The result of loading the page's main document. */
export interface LoadedDocument {
  url: string;
  status?: number;
  /** The network error, when there was no response. */
  failure?: string;
  isFormResponse?: boolean;
  wasRedirected?: boolean;
  /** The spec asked for this very status. */
  expected?: boolean;
  /** The setting that would get past this response. */
  advice?: string;
}

/** nginx's for a missing client certificate, and the one with which Playwright reports a failed handshake. */
const CERTIFICATE_STATUSES = [400, 496, 503];

async function advise(document: LoadedDocument, response: Response): Promise<void> {
  const challenge = response.headers()['www-authenticate'] ?? '';
  if (response.status() === 401 && /\b(basic|digest|ntlm|negotiate)\b/i.test(challenge))
    document.advice = ASKS_FOR_PASSWORD;
  if (!CERTIFICATE_STATUSES.includes(response.status()) || !response.url().startsWith('https:')) return;
  const body = await raced(response.text(), ERROR_PAGE_BODY_MS).catch(() => '');
  if (typeof body === 'string') document.advice = adviceFor(body);
}

/** Follows a tab's main document from its request until it has loaded. */
class Navigation {
  loaded: LoadedDocument = { url: 'about:blank' };
  /** The request for the next document, while it is under way. */
  pending?: Request;
  /** Where the tab was last sent, whether or not it got there. */
  sentTo?: string;
  /** When a navigation begins or ends, and when its document has loaded. */
  readonly changed = new Wakeup();
  private incoming?: LoadedDocument;
  /** Resolves once the last response has its `advice`. */
  advised: Promise<unknown> = Promise.resolve();

  constructor(page: Page) {
    page.on('load', () => this.changed.notify());
    const isMain = (request: Request) =>
      request.isNavigationRequest() && !request.serviceWorker() && request.frame() === page.mainFrame();
    page.on('request', (request) => {
      if (!isMain(request)) return;
      this.pending = request;
      this.sentTo = request.url();
      this.incoming = undefined;
      this.changed.notify();
    });
    page.on('response', (response) => {
      if (response.request() !== this.pending) return;
      const isFormResponse = response.request().method() !== 'GET';
      const wasRedirected = response.request().redirectedFrom() !== null;
      this.incoming = { url: response.url(), status: response.status(), isFormResponse, wasRedirected };
      this.advised = advise(this.incoming, response);
    });
    page.on('framenavigated', (frame) => {
      if (frame === page.mainFrame() && this.incoming) this.end(this.incoming);
    });
    page.on('requestfailed', (request) => {
      if (request !== this.pending) return;
      const failure = request.failure()?.errorText ?? 'no answer';
      // A download, or a response with no content, leaves the old document in place.
      const isDropped = isCancelledOrInterrupted(failure);
      this.end(isDropped ? this.loaded : { url: request.url(), ...this.incoming, failure });
    });
  }

  private end(loaded: LoadedDocument): void {
    this.loaded = loaded;
    this.pending = undefined;
    this.incoming = undefined;
    this.changed.notify();
  }

  /** The error if the document failed to load. `allowRefusal` accepts the page of a rejected form. */
  errorPage({ allowRefusal }: { allowRefusal: boolean }): TaskError | undefined {
    const { url, status = 0, failure, isFormResponse, expected, advice } = this.loaded;
    if (expected || (allowRefusal && isFormResponse && REFUSALS.includes(status))) return undefined;
    if (status >= 400) {
      const details = { expected: 'a status below 400', actual: `HTTP ${status}` };
      return new TaskError(
        'HTTP_ERROR',
        withAdvice(`${clip(url)} answered with HTTP ${status}.`, failure ?? '', advice),
        details,
      );
    }
    return failure
      ? new TaskError(
          'UNREACHABLE',
          withAdvice(`Could not load ${clip(url)}: ${failure}.`, `${failure} at ${url}`),
        )
      : undefined;
  }
}
