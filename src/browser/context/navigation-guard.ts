// Keeps a model's steps on the hosts that it may go to.

import type { BrowserContext, Page, Request, Route } from 'playwright';
import { DevTools } from '../chromium/devtools.js';

interface Violations {
  /** An address that the tab was kept from. */
  blocked?: string;
  /** An address that it still reached, by a redirect that this browser does not let us stop. */
  escaped?: string;
}

export class NavigationGuard {
  private violations: Violations = {};
  private page?: Page;
  private readonly watched = new Map<Page, (() => Promise<void>) | undefined>();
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
    if (this.watched.has(page)) return;
    page.on('popup', (popup) => this.opened.add(popup));
    this.watched.set(page, await this.holdRedirects(page));
  }

  get seen(): Violations {
    return this.violations;
  }

  /** Errors are ignored: a closed or crashed page has nothing left to remove. */
  async remove(): Promise<void> {
    this.context.off('response', this.onResponse);
    const detached = [...this.watched.values()].map((stop) => stop?.());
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
      return this.watched.has(page) ? page : this.opened.has(page) ? 'new' : undefined;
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

  private holdRedirects(page: Page) {
    return DevTools.of(page)?.intercept('documents', ({ url, isOfMainFrame }) => {
      if (!isOfMainFrame || this.allows(url)) return undefined;
      this.violations.blocked = url;
      return { fail: 'Aborted' };
    });
  }
}
