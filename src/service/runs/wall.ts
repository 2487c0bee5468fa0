// Keeps a run that has both a caller's vars and the owner's credentials on the owner's hosts.
// Unlike the fence around a model's steps, it stands for the whole task, and stops frames and scripts' requests too.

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
const MOST_NOTED = 20;

export class Wall implements BrowserSource {
  /** The hosts that requests were kept from. */
  readonly blocked = new Set<string>();

  /** `guarded` are the specs as their owner wrote them. With none, only files are walled off. */
  constructor(
    private readonly inner: BrowserSource,
    private readonly confinement: Confinement,
    private readonly guarded?: Pick<Spec, 'hosts' | 'allow'>,
  ) {}

  async open(request: Parameters<BrowserSource['open']>[0]): Promise<UserBrowser> {
    const browser = await this.inner.open(request);
    await this.surround(browser.context, browser.redactor).catch(async (error) => {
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
    if (!this.guarded || !/^https?:/.test(url)) return false;
    const named = this.guarded.allow.filter((entry) => entry !== '*');
    return !isOwnHost(url, this.guarded.hosts) && !isAllowedHost(url, named);
  }

  private stops(url: string, type: string, redactor: Redactor): boolean {
    if (!this.isOutside(url)) return false;
    if (url.startsWith('http') && PASSIVE.test(type) && redactor.data(url) === url) return false;
    if (this.blocked.size < MOST_NOTED) this.blocked.add(redactor.text(new URL(url).host || 'file:'));
    return true;
  }

  private async surround(context: BrowserContext, redactor: Redactor): Promise<void> {
    await context.route(
      (url) => this.isOutside(url.href),
      (route, request) =>
        (this.stops(request.url(), request.resourceType(), redactor)
          ? route.abort('blockedbyclient')
          : route.fallback()
        ).catch(() => {}),
    );
    if (!this.guarded) return;
    // A redirect that could not be held must not leave a page to type into.
    context.on('response', (response) => {
      const hasEscaped =
        response.request().isNavigationRequest() && this.stops(response.url(), 'document', redactor);
      if (hasEscaped) context.close().catch(() => {});
    });
    context.on('page', (page) => this.holdRedirects(page, redactor).catch(() => {}));
    await Promise.all(context.pages().map((page) => this.holdRedirects(page, redactor)));
  }

  private async holdRedirects(page: Page, redactor: Redactor): Promise<void> {
    await DevTools.of(page)?.intercept('all', ({ url, type }) =>
      this.stops(url, type, redactor) ? { fail: 'BlockedByClient' } : undefined,
    );
  }
}
