import type { Page, Request } from 'playwright';
import { TaskError } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import { isCancelledOrInterrupted } from './errors.js';

/** Statuses with which a site hands a form back. Such a page may be what a spec is about. */
const REFUSALS = [400, 401, 403, 409, 422];

/** How the page's main document came. */
export interface LoadedDocument {
  url: string;
  status?: number;
  /** The network's reason, when nothing came. */
  failure?: string;
  answersForm?: boolean;
  wasRedirected?: boolean;
  /** The spec asked for this very status. */
  expected?: boolean;
}

/** Follows a tab's main document from request to arrival. */
export class Navigation {
  loaded: LoadedDocument = { url: 'about:blank' };
  /** The request for the next document, while it is under way. */
  pending?: Request;
  /** Where the tab was last sent, whether or not it got there. */
  sentTo?: string;
  private incoming?: LoadedDocument;

  constructor(page: Page) {
    const isMain = (request: Request) =>
      request.isNavigationRequest() && !request.serviceWorker() && request.frame() === page.mainFrame();
    page.on('request', (request) => {
      if (!isMain(request)) return;
      this.pending = request;
      this.sentTo = request.url();
      this.incoming = undefined;
    });
    page.on('response', (response) => {
      if (response.request() !== this.pending) return;
      const answersForm = response.request().method() !== 'GET';
      const wasRedirected = response.request().redirectedFrom() !== null;
      this.incoming = { url: response.url(), status: response.status(), answersForm, wasRedirected };
    });
    page.on('framenavigated', (frame) => {
      if (frame === page.mainFrame() && this.incoming) this.end(this.incoming);
    });
    page.on('requestfailed', (request) => {
      if (request !== this.pending) return;
      const failure = request.failure()?.errorText ?? 'no answer';
      // A download, or an answer with no content, leaves the old document in place.
      const isDropped = isCancelledOrInterrupted(failure);
      this.end(isDropped ? this.loaded : { url: request.url(), ...this.incoming, failure });
    });
  }

  private end(loaded: LoadedDocument): void {
    this.loaded = loaded;
    this.pending = undefined;
    this.incoming = undefined;
  }

  /** Why the document is no ground for a verdict. `allowRefusal` lets a form that was handed back stand. */
  errorPage({ allowRefusal }: { allowRefusal: boolean }): TaskError | undefined {
    const { url, status = 0, failure, answersForm, expected } = this.loaded;
    if (expected || (allowRefusal && answersForm && REFUSALS.includes(status))) return undefined;
    if (status >= 400) {
      const details = { expected: 'a status below 400', actual: `HTTP ${status}` };
      return new TaskError('HTTP_ERROR', `${clip(url)} answered with HTTP ${status}.`, details);
    }
    return failure ? new TaskError('UNREACHABLE', `Could not load ${clip(url)}: ${failure}.`) : undefined;
  }
}
