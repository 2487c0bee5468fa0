// Keeps a run that has both a caller's vars and the owner's credentials on the owner's hosts.
// Unlike `NavigationGuard`, it covers the whole task, and also blocks requests from frames and scripts.

import { fileURLToPath } from 'node:url';
import type { BrowserContext, Page } from 'playwright';
import { DevTools } from '../../browser/chromium/devtools.js';
import type { BrowserSource, UserBrowser } from '../../browser/context/user-browser.js';
import { type Confinement, isShareable } from '../../core/files/confinement.js';
import { isAllowedHost, isOwnHost } from '../../core/hosts.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';

/** What a page may still load from anywhere, such as a CDN. */
const PASSIVE = /^(script|stylesheet|image|font|media)$/i;
const MAX_BLOCKED_HOSTS = 20;

export class NetworkGuard implements BrowserSource {
  /** The hosts of the blocked requests. */
  readonly blocked = new Set<string>();

  /** `allowed` comes from the specs as their owner wrote them. Without it, only local files are restricted. */
  constructor(
    private readonly inner: BrowserSource,
    private readonly confinement: Confinement,
    private readonly allowed?: Pick<Spec, 'hosts' | 'allow'>,
  ) {}

  async open(request: Parameters<BrowserSource['open']>[0]): Promise<UserBrowser> {
    const browser = await this.inner.open(request);
    browser.blocks = (url) => this.blocks(url, 'fetch', browser.redactor);
    await this.install(browser.context, browser.redactor).catch(async (error) => {
      await browser.close();
      throw error;
    });
    return browser;
  }

  private isOutside(url: string): boolean {
    if (url.startsWith('file:'))
      return (
        !url.startsWith('file:///') ||
        /%2f|%5c/i.test(new URL(url).pathname) ||
        !isShareable(this.confinement, fileURLToPath(url))
      );
    if (!this.allowed || !/^https?:/.test(url)) return false;
    const named = this.allowed.allow.filter((entry) => entry !== '*');
    return !isOwnHost(url, this.allowed.hosts) && !isAllowedHost(url, named);
  }

  private blocks(url: string, type: string, redactor: Redactor): boolean {
    if (!this.isOutside(url)) return false;
    if (url.startsWith('http') && PASSIVE.test(type) && redactor.data(url) === url) return false;
    if (this.blocked.size < MAX_BLOCKED_HOSTS) this.blocked.add(redactor.text(new URL(url).host || 'file:'));
    return true;
  }

  private async install(context: BrowserContext, redactor: Redactor): Promise<void> {
    await context.route(
      (url) => this.isOutside(url.href),
      (route, request) =>
        (this.blocks(request.url(), request.resourceType(), redactor)
          ? route.abort('blockedbyclient')
          : route.fallback()
        ).catch(() => {}),
    );
    if (!this.allowed) return;
    // If a redirect could not be intercepted, closes the page so that nothing is typed into it.
    context.on('response', (response) => {
      const hasEscaped =
        response.request().isNavigationRequest() && this.blocks(response.url(), 'document', redactor);
      if (hasEscaped) context.close().catch(() => {});
    });
    context.on('page', (page) => this.interceptRedirects(page, redactor).catch(() => {}));
    await Promise.all(context.pages().map((page) => this.interceptRedirects(page, redactor)));
  }

  private async interceptRedirects(page: Page, redactor: Redactor): Promise<void> {
    await DevTools.of(page)?.intercept('all', ({ url, type }) =>
      this.blocks(url, type, redactor) ? { fail: 'BlockedByClient' } : undefined,
    );
  }
}
