// What taskrun does through Chromium's own protocol. Each caller has a portable way for other browsers.

import type { BrowserContext, CDPSession, Page } from 'playwright';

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
  private session?: Promise<CDPSession>;

  private constructor(private readonly page: Page) {}

  /** Undefined in Firefox and WebKit. */
  static of(page: Page): DevTools | undefined {
    return isChromium(page.context()) ? new DevTools(page) : undefined;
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

  connect(): Promise<CDPSession> {
    this.session ??= this.page.context().newCDPSession(this.page);
    return this.session;
  }
}
