import type { Page, Request } from 'playwright';
import { clip } from '../../core/text.js';

/** The content that a page asked its own site for, and that the site failed to give. */
export class FailedLoads {
  /** By path, so that a later try that works takes the failure back. */
  private readonly failures = new Map<string, string>();

  constructor(private readonly page: Page) {
    page.on('response', (response) => {
      const status = response.status();
      this.note(response.request(), status >= 500 || status === 429 ? `HTTP ${status}` : undefined);
    });
    page.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText ?? 'no answer';
      if (!/ABORTED|BLOCKED|cancel/i.test(reason)) this.note(request, reason);
    });
  }

  get first(): string | undefined {
    return [...this.failures.values()][0];
  }

  clear(): void {
    this.failures.clear();
  }

  private note(request: Request, failure: string | undefined): void {
    const isContent =
      request.method() === 'GET' && /^(fetch|xhr|script|document)$/.test(request.resourceType());
    if (!isContent || !URL.canParse(request.url()) || !URL.canParse(this.page.url())) return;
    const { hostname, pathname } = new URL(request.url());
    if (hostname !== new URL(this.page.url()).hostname) return;
    if (failure) this.failures.set(pathname, `${failure} for ${clip(pathname, 80)}`);
    else this.failures.delete(pathname);
  }
}
