// What taskrun does through Chromium's own protocol. Each caller has a portable way for other browsers.

import { setMaxListeners } from 'node:events';
import type { BrowserContext, CDPSession, Page } from 'playwright';
import { unlessAborted } from '../../core/deadline.js';

interface PausedRequest {
  url: string;
  headers: Record<string, string>;
  type: string;
  isOfMainFrame: boolean;
}

/** An aborted navigation leaves the page as it is. A blocked one shows an error page. */
type RequestDecision =
  { fail: 'Aborted' | 'BlockedByClient' } | { headers: Record<string, string> } | undefined;

export function isChromium(context: BrowserContext): boolean {
  return context.browser()?.browserType().name() === 'chromium';
}

export class DevTools {
  /** One connection serves a page for as long as it is open. */
  private static readonly ofPage = new WeakMap<Page, DevTools>();
  private session?: Promise<CDPSession>;
  private readonly crashed = new AbortController();

  private constructor(private readonly page: Page) {
    setMaxListeners(0, this.crashed.signal);
    page.once('crash', () => this.crashed.abort(new Error('Page crashed')));
  }

  /** Undefined in Firefox and WebKit. */
  static of(page: Page): DevTools | undefined {
    if (!DevTools.ofPage.has(page) && isChromium(page.context()))
      DevTools.ofPage.set(page, new DevTools(page));
    return DevTools.ofPage.get(page);
  }

  /** In the main frame. It takes half the time of Playwright's way, which also loads a script into each document. */
  async evaluate(expression: string): Promise<unknown> {
    const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
    const reply = this.connect().then((session) => session.send('Runtime.evaluate', options));
    // A crashed page never replies.
    const { result, exceptionDetails } = await unlessAborted(reply, this.crashed.signal);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Of the viewport, in device pixels. Playwright's way takes four more calls, and waits for fonts. */
  async screenshot(quality: number): Promise<Buffer> {
    const options = { format: 'jpeg', quality, optimizeForSpeed: true } as const;
    const { data } = await (await this.connect()).send('Page.captureScreenshot', options);
    return Buffer.from(data, 'base64');
  }

  /** Unlike Playwright's routes, this sees every hop of a redirect. Returns a function that ends it. */
  async intercept(kinds: 'all' | 'documents', decide: (request: PausedRequest) => RequestDecision) {
    const session = await this.page.context().newCDPSession(this.page);
    const { frameTree } = await session.send('Page.getFrameTree');
    session.on('Fetch.requestPaused', ({ requestId, request, resourceType: type, frameId }) => {
      const decision = decide({ ...request, type, isOfMainFrame: frameId === frameTree.frame.id });
      const answer =
        decision && 'fail' in decision
          ? session.send('Fetch.failRequest', { requestId, errorReason: decision.fail })
          : session.send('Fetch.continueRequest', {
              requestId,
              headers: decision && Object.entries(decision.headers).map(([name, value]) => ({ name, value })),
            });
      // The page may have closed meanwhile.
      answer.catch(() => {});
    });
    await session.send('Fetch.enable', kinds === 'all' ? {} : { patterns: [{ resourceType: 'Document' }] });
    return () => session.detach();
  }

  /** Playwright hears of no download in a browser whose settings it must leave alone. */
  async onDownload(listener: (fileName: string) => void): Promise<void> {
    const session = await this.connect();
    session.on('Page.downloadWillBegin', ({ suggestedFilename }) => listener(suggestedFilename));
    await session.send('Page.enable');
  }

  connect(): Promise<CDPSession> {
    this.session ??= this.page.context().newCDPSession(this.page);
    return this.session;
  }
}
