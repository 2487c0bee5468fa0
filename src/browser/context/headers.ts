// Adds a spec's headers to requests for its own hosts. Playwright's own ways send them to every host,
// or carry them along a redirect to wherever it leads.

import type { APIResponse, BrowserContext, Page, Route } from 'playwright';
import { isOwnHost } from '../../core/hosts.js';
import { DevTools } from '../chromium/devtools.js';

const MOST_REDIRECTS = 20;

export class ExtraHeaders {
  private readonly watched = new WeakSet<Page>();
  private readonly headers: Record<string, string>;

  constructor(
    headers: Record<string, string>,
    private readonly hosts: string[],
  ) {
    this.headers = Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
  }

  /** For any browser: Node makes the request, so the response arrives whole and is not streamed. */
  async relay(target: BrowserContext | Page): Promise<void> {
    await target.route(
      (url) => isOwnHost(url.href, this.hosts),
      (route) =>
        // A page may close with its requests under way.
        (this.isWatched(route) ? route.fallback() : this.fetch(route))
          .catch(() => route.abort())
          .catch(() => {}),
    );
  }

  /** For Chromium, which stops at each hop of a redirect and forgets what was added at the one before. */
  async watch(page: Page): Promise<void> {
    const devTools = DevTools.of(page);
    if (!devTools) return;
    await devTools.intercept('all', ({ url, headers }) =>
      isOwnHost(url, this.hosts) ? { headers: this.addedTo(headers) } : undefined,
    );
    this.watched.add(page);
  }

  private addedTo(headers: Record<string, string>): Record<string, string> {
    const others = Object.entries(headers).filter(
      ([name]) => !Object.hasOwn(this.headers, name.toLowerCase()),
    );
    return { ...Object.fromEntries(others), ...this.headers };
  }

  private isWatched(route: Route): boolean {
    try {
      const frame = route.request().frame();
      // A frame under another site's is in a process that the page's session does not reach.
      for (let above = frame.parentFrame(); above; above = above.parentFrame())
        if (above.parentFrame() && !isOwnHost(above.url(), this.hosts)) return false;
      return this.watched.has(frame.page());
    } catch {
      // The first request of a new tab has no frame yet.
      return false;
    }
  }

  private async fetch(route: Route): Promise<void> {
    const request = route.request();
    // Firefox does not hand over a very large body, and the request must not go without it.
    if (Number(request.headers()['content-length']) > 0 && !request.postDataBuffer()) return route.abort();
    const client = (url: string, method: string) => {
      const { cookie: _setByTheContext, ...sent } = request.headers();
      const { authorization: _ofThisHost, ...harmless } = sent;
      const headers = isOwnHost(url, this.hosts) ? this.addedTo(sent) : harmless;
      const postData = method === request.method() ? undefined : '';
      return route.fetch({ url, method, headers, postData, maxRedirects: 0, timeout: 0 });
    };
    let [url, method] = [request.url(), request.method()];
    for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
      const response = await client(url, method);
      const next = redirectOf(response);
      if (!next) return route.fulfill({ response });
      [url, method] = [next, response.status() < 307 ? 'GET' : method];
      // The browser would follow a redirect without asking again, but it does ask about a new page.
      if (request.isNavigationRequest() && method === 'GET') {
        const body = `<script>location.replace(${JSON.stringify(url).replaceAll('<', '\\u003c')})</script>`;
        return route.fulfill({ contentType: 'text/html', body });
      }
    }
    await route.abort();
  }
}

export function redirectOf(response: Pick<APIResponse, 'url' | 'status' | 'headers'>): string | undefined {
  const { location } = response.headers();
  if (!location || ![301, 302, 303, 307, 308].includes(response.status())) return undefined;
  if (!URL.canParse(location, response.url())) return undefined;
  const { href, protocol } = new URL(location, response.url());
  return /^https?:$/.test(protocol) ? href : undefined;
}
