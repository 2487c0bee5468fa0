import type { Response } from 'playwright';
import { raced } from '../../core/deadline.js';
import { hasErrorInBody, STREAM_TYPE } from '../../core/requests/error-in-body.js';
import type { LoggedRequest } from '../../core/requests/log.js';
import { isPlainGet, isWrite } from '../../core/requests/read-or-write.js';
import { isSignInMarkup } from '../../core/sign-in.js';
import { RESPONSE_BODY_MS } from '../../core/waits/browser.js';

/** A longer response is data, not an error message. */
const LONGEST_ERROR = 5_000_000;
const MOST_KEPT = 50_000;

/** Reads the response bodies that can affect a result, and stores the findings in the request log. */
export class ResponseReader {
  /** Responses to reads matter only to a step that reads the page, so they are fetched on demand. */
  private readonly unread = new WeakMap<LoggedRequest, Response>();

  private readonly all = new WeakMap<LoggedRequest, Response>();

  /** Its headers have come. */
  note(entry: LoggedRequest, response: Response): void {
    this.all.set(entry, response);
  }

  of(entry: LoggedRequest): Response | undefined {
    return this.all.get(entry);
  }

  /** Its body has ended. */
  add(entry: LoggedRequest, response: Response): void {
    const { kind, status = 0, type = '' } = entry;
    const isText = /json|^text\/|xml|^$/.test(type) && !STREAM_TYPE.test(type);
    if (!isText || status === 204 || (status >= 300 && status < 400) || kind === 'beacon') return;
    const isRedirected = response.request().redirectedFrom() !== null;
    const endsRedirect =
      isRedirected && type.includes('html') && (kind === 'fetch' || followsWrite(response));
    if (status >= 400 || endsRedirect || (isWrite(entry) && (kind === 'fetch' || !type.includes('html'))))
      void this.read(entry, response);
    else if (kind === 'fetch' && !(Number(response.headers()['content-length']) > LONGEST_ERROR))
      this.unread.set(entry, response);
  }

  async readAll(entries: LoggedRequest[]): Promise<void> {
    await Promise.all(
      entries.map((entry) => {
        const response = this.unread.get(entry);
        this.unread.delete(entry);
        return response && this.read(entry, response);
      }),
    );
  }

  private async read(entry: LoggedRequest, response: Response): Promise<void> {
    entry.isBeingRead = true;
    // A body is lost with its document. The injected script reports an error in it before that.
    const body = await raced(response.text(), RESPONSE_BODY_MS).catch(() => undefined);
    entry.isBeingRead = false;
    if (typeof body !== 'string') return;
    if ((entry.status ?? 0) < 400) {
      entry.hasErrorInside ||= hasErrorInBody(body, isPlainGet(entry));
      entry.showsSignIn = entry.type?.includes('html') && isSignInMarkup(body);
      if (!entry.hasErrorInside) return;
    }
    entry.answer = body.slice(0, MOST_KEPT);
  }
}

function followsWrite(response: Response): boolean {
  let first = response.request();
  for (let before = first.redirectedFrom(); before; before = first.redirectedFrom()) first = before;
  return first.method() !== 'GET';
}
