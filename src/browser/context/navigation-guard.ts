// Keeps a model's steps on the hosts that it may go to.

import type { BrowserContext, CDPSession, Page, Request, Route } from 'playwright';

export interface Violations {
  /** An address that the tab was kept from. */
  blocked?: string;
  /** One that it reached all the same, by a redirect that this browser does not let us stop. */
  escaped?: string;
}

export class NavigationGuard {
  private violations: Violations = {};
  private page?: Page;
  private readonly sessions = new Map<Page, CDPSession | undefined>();
  private readonly opened = new WeakSet<Page>();

  private constructor(
    private readonly context: BrowserContext,
    private readonly allows: (url: string) => boolean,
  ) {}

  static async install(page: Page, allows: (url: string) => boolean): Promise<NavigationGuard> {
    const guard = new NavigationGuard(page.context(), allows);
    guard.context.on('response', guard.onResponse);
    await guard.context.route(guard.isOutside, guard.onRoute);
    return guard;
  }

  /** Starts on the traffic of a step in this tab. */
  async begin(page: Page): Promise<void> {
    this.page = page;
    this.violations = {};
    if (this.sessions.has(page)) return;
    page.on('popup', (popup) => this.opened.add(popup));
    this.sessions.set(page, await this.holdRedirects(page));
  }

  get seen(): Violations {
    return this.violations;
  }

  /** A page that has closed or crashed has nothing left to lower. */
  async remove(): Promise<void> {
    this.context.off('response', this.onResponse);
    const detached = [...this.sessions.values()].map((session) => session?.detach());
    await Promise.allSettled([this.context.unroute(this.isOutside, this.onRoute), ...detached]);
  }

  private readonly isOutside = (url: URL) => !this.allows(url.href);

  /** The tab that a request would load a new document into. A tab that is just opening has no frame yet. */
  private tabOf(request: Request): Page | 'new' | undefined {
    if (!request.isNavigationRequest()) return undefined;
    try {
      const frame = request.frame();
      const page = frame.page();
      if (frame.parentFrame()) return undefined;
      return this.sessions.has(page) ? page : this.opened.has(page) ? 'new' : undefined;
    } catch {
      return 'new';
    }
  }

  private readonly onRoute = async (route: Route, request: Request) => {
    const tab = this.tabOf(request);
    if (tab === this.page) this.violations.blocked = request.url();
    await (tab ? route.abort('aborted') : route.fallback()).catch(() => {});
  };

  private readonly onResponse = (response: { request(): Request; url(): string }) => {
    if (this.tabOf(response.request()) && !this.allows(response.url()))
      this.violations.escaped = response.url();
  };

  /** Playwright's routes never see the hops of a redirect. Chromium's own protocol does. */
  private async holdRedirects(page: Page): Promise<CDPSession | undefined> {
    if (this.context.browser()?.browserType().name() !== 'chromium') return undefined;
    const session = await this.context.newCDPSession(page);
    const { frameTree } = await session.send('Page.getFrameTree');
    session.on('Fetch.requestPaused', ({ requestId, frameId, request: { url } }) => {
      const isKept = frameId === frameTree.frame.id && !this.allows(url);
      if (isKept) this.violations.blocked = url;
      const answer = isKept
        ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
        : session.send('Fetch.continueRequest', { requestId });
      answer.catch(() => {});
    });
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    return session;
  }
}
