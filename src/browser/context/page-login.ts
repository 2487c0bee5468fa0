// What a page adds to its own requests to show who sends them, besides its cookies.

import { unescape as decodePercent } from 'node:querystring';
import type { BrowserContext, Request } from 'playwright';
import { namesSignOut } from '../../core/sign-in.js';

const LOGIN_HEADER = /^(authorization|x-[cx]srf-?token)$/;
/** Django and the axios family read the token from a cookie. */
const HEADER_FOR_COOKIE = new Map([
  ['csrftoken', 'x-csrftoken'],
  ['XSRF-TOKEN', 'x-xsrf-token'],
]);

export class PageLogin {
  private readonly byOrigin = new Map<string, Record<string, string>>();

  constructor(
    private readonly context: BrowserContext,
    isOwn: (request: Request) => boolean,
  ) {
    context.on('request', (request) => {
      if (!isOwn(request)) return;
      const own = Object.entries(request.headers()).filter(([name]) => LOGIN_HEADER.test(name));
      const { origin, pathname } = new URL(request.url());
      if (this.byOrigin.size > 0 && request.resourceType() !== 'image' && namesSignOut(pathname))
        this.byOrigin.clear();
      else if (own.length > 0)
        this.byOrigin.set(origin, { ...this.byOrigin.get(origin), ...Object.fromEntries(own) });
    });
  }

  /** Only what the page itself has sent to this origin, or what the origin's cookies hold. */
  async headersFor(url: URL): Promise<Record<string, string>> {
    const cookies = await this.context.cookies(url.href);
    const tokens = cookies.flatMap(({ name, value }) => {
      const header = HEADER_FOR_COOKIE.get(name);
      return header ? [[header, decodePercent(value)]] : [];
    });
    return { ...this.byOrigin.get(url.origin), ...Object.fromEntries(tokens) };
  }
}
